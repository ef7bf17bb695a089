# An offline demo of an imaginary greenhouse. `npm start` builds it.
sources:
  - name: greenhouse
    path: crds
    license: Apache-2.0
  - name: weather
    path: weather-swagger.yaml
    group: weather.example.com
    license: Apache-2.0
