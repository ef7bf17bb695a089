/** The static types of CEL. */

export interface Type {
  name: string;
  parameters: Type[];
  /** Set for an object type. Returns undefined if the CEL identifier `field` is not declared. */
  getField?(field: string): Type | undefined;
  /** Set for a type variable, which is compared by identity. */
  isVariable?: true;
  /** For a type from a schema: the maximum length of a string, list or map. */
  maxSize?: number;
}

export const createType = (name: string, ...parameters: Type[]): Pick<Type, 'name' | 'parameters'> => ({
  name,
  parameters,
});
export const createTypeVariable = (): Type => ({ name: 'variable', parameters: [], isVariable: true });

export const DYN = createType('dyn');
export const INT = createType('int');
export const STRING = createType('string');

/** `any` is assignable like `dyn`, but cannot be iterated. */
export const isDynamic = ({ name }: Type): boolean => name === 'dyn' || name === 'any';

export const getParameter = ({ parameters }: Type, index = 0): Type => parameters[index] ?? DYN;

export function isSameType(a: Type, b: Type): boolean {
  if (a === b || a.isVariable || b.isVariable) return a === b;
  return a.name === b.name && a.parameters.every((parameter, index) => isSameType(parameter, getParameter(b, index)));
}

export function formatType({ name, parameters }: Type): string {
  return parameters.length === 0 ? name : `${name}<${parameters.map(formatType).join(', ')}>`;
}

/** Parses comma-separated types, such as `list<T>, int`. A single upper-case letter is a type parameter. */
export function parseTypes(text: string): Type[] {
  const tokens = text.matchAll(/(\w+)(<)?|>/g);
  const parseList = (): Type[] => {
    const types: Type[] = [];
    for (let token = tokens.next().value; token?.[1]; token = tokens.next().value)
      types.push(createType(token[1], ...(token[2] ? parseList() : [])));
    return types;
  };
  return parseList();
}

/** Creates an object type. A string in `fields` is in the syntax of `parseTypes`. */
export function createObjectType(name: string, fields: Record<string, Type | string>): Type {
  const types = new Map(Object.entries(fields));
  return {
    ...createType(name),
    getField(field) {
      const type = types.get(field);
      return typeof type === 'string' ? parseTypes(type)[0] : type;
    },
  };
}
