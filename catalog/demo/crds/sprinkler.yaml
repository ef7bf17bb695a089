apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: sprinklers.greenhouse.example.com
spec:
  group: greenhouse.example.com
  scope: Namespaced
  names: {kind: Sprinkler, plural: sprinklers}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          description: A Sprinkler waters one or more beds, on a schedule or when the soil is dry.
          type: object
          required: [spec]
          properties:
            spec:
              description: When and where to water.
              type: object
              required: [mode, beds]
              x-kubernetes-validations:
                - rule: self.mode != 'Scheduled' || has(self.interval)
                  message: interval is required when mode is Scheduled
              properties:
                mode:
                  description: What starts a watering.
                  type: string
                  enum: [Scheduled, OnDemand]
                  default: OnDemand
                interval:
                  description: The time between waterings, such as 12h or 2d.
                  type: string
                  format: duration
                beds:
                  description: The beds to water.
                  type: array
                  minItems: 1
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items:
                    type: object
                    required: [name]
                    properties:
                      name:
                        description: The name of a Bed in this namespace.
                        type: string
                      amount:
                        description: Litres, or a share of the tank such as 10%.
                        x-kubernetes-int-or-string: true
                        pattern: '^\d+%$'
                        minimum: 1
            status:
              description: What the controller last saw.
              type: object
              properties:
                lastWatered:
                  description: When the last watering ended.
                  type: string
                  format: date-time
    - name: v1beta1
      served: true
      storage: false
      deprecated: true
      schema:
        openAPIV3Schema:
          description: A Sprinkler waters one bed.
          type: object
          properties:
            spec:
              type: object
              required: [bed]
              properties:
                bed: {type: string, description: The name of a Bed in this namespace.}
                litres: {type: integer, format: int32, minimum: 1, description: How much to give it.}
