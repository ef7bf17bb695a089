/** helm cannot be given new functions, so these are named templates. Each takes the list of its arguments. */

import { LIMITS } from '../../core/limits.ts';

/**
 * helm's own `fail` drops the position of the caller, which identifies the evaluation. So an error is raised by
 * including a template that does not exist, whose name is one of these prefixes and then the detail, in base64.
 */
export const ERROR_PATTERN: RegExp = /no template "(fail|key|limit):([\w+/=]*)"/;

const raiseError = (type: string, detail: string): string => `{{include (print "${type}:" (b64enc ${detail})) .}}`;

export const FUNCTION_TEMPLATES: Readonly<Record<string, string>> = {
  fail: raiseError('fail', '(first .)'),
  /** Takes a value and a chain of keys, and fails as `missingkey=error` does. A struct's field is left to Go. */
  requireKeys: `{{$value := first .}}{{range $key := rest .}}{{if typeIs "map[string]interface {}" $value}}
    {{if not (hasKey $value $key)}}${raiseError('key', '$key')}{{end}}
    {{$value = index $value $key}}{{else}}{{break}}{{end}}{{end}}true`,
  /** Takes a length or a count. */
  checkSize: `{{if gt (int64 (first .)) ${LIMITS.templateBytes}}}${raiseError('limit', '""')}{{end}}true`,
  /** Takes any value. */
  checkLength: `{{if has (kindOf (first .)) (list "string" "slice")}}{{include "checkSize" (list (len (first .)))}}{{end}}true`,
  normalize: '{{regexReplaceAll "[^-a-z0-9.]" (lower (first .)) "-" | trunc 253 | trimAll "-."}}',
  /** Takes the maximum length, whether to truncate at a hyphen, and the text. */
  slugify: `{{$length := index . 0}}{{$slug := lower (index . 2)}}
    {{if not (index . 1)}}{{$slug = trunc $length $slug}}{{end}}
    {{$slug = regexReplaceAll "[^a-z0-9_]+" $slug "-" | trimAll "-_"}}
    {{if and (index . 1) (gt $length 0) (gt (len $slug) $length)}}
    {{$slug = regexReplaceAll "-[^-]*$" (trunc (add1 $length | int) $slug) "" | trunc $length}}{{end}}{{$slug}}`,
  argoSlugify: `{{$options := concat (initial .) (slice (list 50 true) (len (initial .)))}}
    {{include "slugify" (append $options (include "normalize" (list (last .))))}}`,
  fluxSlugify: `{{$text := regexReplaceAll "[\\"'’]" (first .) "" | replace "&" "and" | replace "@" "at"}}
    {{include "slugify" (list 63 true $text)}}`,
  fluxToYaml: '{{toYaml (first .)}}{{"\\n"}}',
};

/** The definitions of all of them, on one line. */
export const FUNCTION_DEFINITIONS: string = Object.entries(FUNCTION_TEMPLATES)
  .map(([name, body]) => `{{define "${name}"}}${body.replace(/\n\s*/g, '')}{{end}}`)
  .join('');
