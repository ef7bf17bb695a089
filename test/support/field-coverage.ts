/** Returns the fields below `spec` in the served versions of `crd` that no list of `coverage` has. */
export function listUncoveredFields(crd, { honored, irrelevant, unsupported }) {
  const paths = [...honored, ...irrelevant, ...unsupported];
  const listFields = (schema, name) => {
    if (paths.includes(name)) return [];
    const { properties } = schema.items ?? schema;
    if (!properties || (name && !paths.some((path) => path.startsWith(`${name}.`)))) return [name];
    return Object.entries(properties).flatMap(([key, child]) => listFields(child, name ? `${name}.${key}` : key));
  };
  const versions = crd.spec.versions.filter(({ served }) => served);
  return [...new Set(versions.flatMap(({ schema }) => listFields(schema.openAPIV3Schema.properties.spec, '')))];
}
