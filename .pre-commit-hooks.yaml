- id: schemacat
  name: schemacat validate
  description: Check what the repository deploys as the Kubernetes API server would
  language: node
  # A changed file can break any kustomization or chart that includes it, so the whole repository is checked.
  entry: schemacat validate .
  pass_filenames: false
  # pre-commit matches `files` against no deleted file, and a deletion can break a kustomization too.
  always_run: true
