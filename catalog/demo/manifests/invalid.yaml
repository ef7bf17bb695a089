apiVersion: greenhouse.example.com/v1
kind: Sprinkler
metadata:
  name: west-wing
spec:
  mode: Scheduled
  beds:
    - name: tomatoes
      amuont: 10%
    - name: tomatoes
