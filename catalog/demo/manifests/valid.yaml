apiVersion: greenhouse.example.com/v1
kind: Sprinkler
metadata:
  name: east-wing
spec:
  mode: Scheduled
  interval: 2d
  beds:
    - {name: tomatoes, amount: 10%}
    - {name: basil, amount: 2}
---
apiVersion: weather.example.com/v1alpha1
kind: Station
metadata:
  name: roof
spec:
  port: http
  probes:
    - measures: Temperature
      fallbacks: [{measures: Temperature}]
