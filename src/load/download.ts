import { SchemacatError } from '../core/problem.ts';
import { downloadUrl, type HttpOptions, type HttpResponse } from '../io/http.ts';
import { redactUrl } from '../io/redact.ts';
import type { Input } from './input.ts';

export async function downloadInput(url: string, options: HttpOptions = {}): Promise<Input> {
  return convertResponseToInput(url, await downloadUrl(url, options), options);
}

export function convertResponseToInput(url: string, response: HttpResponse, { headers }: HttpOptions): Input {
  const name = redactUrl(url);
  const prefix = Buffer.from(response.bytes.subarray(0, 200)).toString();
  if (/^\s*<(!doctype html|html)/i.test(prefix)) {
    throw new SchemacatError(
      'source',
      `${name}: expected YAML or JSON but received an HTML page; use the URL of the raw file`,
    );
  }
  const isSameOrigin = new URL(response.url).origin === new URL(url).origin;
  return {
    name,
    content: { bytes: response.bytes },
    refScope: { url: response.url, headers: isSameOrigin ? headers : undefined },
  };
}
