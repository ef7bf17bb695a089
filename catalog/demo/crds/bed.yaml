apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: beds.greenhouse.example.com
spec:
  group: greenhouse.example.com
  scope: Namespaced
  names: {kind: Bed, plural: beds}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          description: A Bed is a patch of soil, sown with one crop or left fallow.
          type: object
          properties:
            spec:
              type: object
              oneOf:
                - required: [crop]
                - required: [fallowUntil]
              properties:
                crop: {type: string, pattern: '(?i)^[[:alpha:] ]+$', description: What grows here.}
                fallowUntil: {type: string, format: date, description: The day on which it may be sown again.}
