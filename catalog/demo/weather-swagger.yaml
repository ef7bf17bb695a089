# A swagger as generated from protobuf: it declares no API group, `apiVersion` or `kind`.
swagger: "2.0"
info: {title: Weather, version: unset}
paths: {}
definitions:
  v1alpha1Station:
    description: A Station reports the weather in one greenhouse.
    type: object
    properties:
      metadata: {$ref: "#/definitions/v1ObjectMeta"}
      spec: {$ref: "#/definitions/v1alpha1StationSpec"}
  v1alpha1StationSpec:
    type: object
    properties:
      port:
        description: The number or name of the port that serves readings.
        $ref: "#/definitions/intstrIntOrString"
      probes:
        type: array
        items: {$ref: "#/definitions/v1alpha1Probe"}
  v1alpha1Probe:
    description: A probe, and those that stand in for it when it fails.
    type: object
    properties:
      measures: {type: string, enum: [Temperature, Humidity]}
      fallbacks:
        type: array
        items: {$ref: "#/definitions/v1alpha1Probe"}
  v1ObjectMeta:
    type: object
    properties:
      name: {type: string}
  intstrIntOrString:
    type: object
    properties:
      intVal: {type: integer}
      strVal: {type: string}
