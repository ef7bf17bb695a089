# The public catalog. docs/sources.md explains the keys.
# Where two projects define one kind, the one listed first wins.
compact: true
sources:
  - name: kubernetes
    git: https://github.com/kubernetes/kubernetes
    tags: v*
    releases: 7
    paths: [api/openapi-spec/swagger.json]
    license: Apache-2.0

  - name: 3scale-operator
    git: https://github.com/3scale/3scale-operator
    ref: master
    paths: [config/crd/bases/*.yaml]
    groups: [apps.3scale.net, capabilities.3scale.net]
    license: Apache-2.0

  - name: aad-pod-identity
    git: https://github.com/Azure/aad-pod-identity
    tags: v*
    paths: [charts/aad-pod-identity/crds/crd.yaml]
    groups: [aadpodidentity.k8s.io]
    license: MIT

  - name: ack-acm
    git: https://github.com/aws-controllers-k8s/acm-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [acm.services.k8s.aws]
    license: Apache-2.0

  - name: ack-acmpca
    git: https://github.com/aws-controllers-k8s/acmpca-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [acmpca.services.k8s.aws]
    license: Apache-2.0

  - name: ack-apigatewayv2
    git: https://github.com/aws-controllers-k8s/apigatewayv2-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [apigatewayv2.services.k8s.aws]
    history: [0.0.16]
    license: Apache-2.0

  - name: ack-applicationautoscaling
    git: https://github.com/aws-controllers-k8s/applicationautoscaling-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [applicationautoscaling.services.k8s.aws]
    license: Apache-2.0

  - name: ack-cloudfront
    git: https://github.com/aws-controllers-k8s/cloudfront-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [cloudfront.services.k8s.aws]
    license: Apache-2.0

  - name: ack-cloudtrail
    git: https://github.com/aws-controllers-k8s/cloudtrail-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [cloudtrail.services.k8s.aws]
    license: Apache-2.0

  - name: ack-cloudwatch
    git: https://github.com/aws-controllers-k8s/cloudwatch-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [cloudwatch.services.k8s.aws]
    license: Apache-2.0

  - name: ack-cloudwatchlogs
    git: https://github.com/aws-controllers-k8s/cloudwatchlogs-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [cloudwatchlogs.services.k8s.aws]
    license: Apache-2.0

  - name: ack-cognitoidentityprovider
    git: https://github.com/aws-controllers-k8s/cognitoidentityprovider-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [cognitoidentityprovider.services.k8s.aws]
    license: Apache-2.0

  - name: ack-documentdb
    git: https://github.com/aws-controllers-k8s/documentdb-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [documentdb.services.k8s.aws]
    license: Apache-2.0

  - name: ack-dsql
    git: https://github.com/aws-controllers-k8s/dsql-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [dsql.services.k8s.aws]
    license: Apache-2.0

  - name: ack-dynamodb
    git: https://github.com/aws-controllers-k8s/dynamodb-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [dynamodb.services.k8s.aws]
    license: Apache-2.0

  - name: ack-ec2
    git: https://github.com/aws-controllers-k8s/ec2-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [ec2.services.k8s.aws]
    license: Apache-2.0

  - name: ack-ecr
    git: https://github.com/aws-controllers-k8s/ecr-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [ecr.services.k8s.aws]
    license: Apache-2.0

  - name: ack-efs
    git: https://github.com/aws-controllers-k8s/efs-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [efs.services.k8s.aws]
    license: Apache-2.0

  - name: ack-eks
    git: https://github.com/aws-controllers-k8s/eks-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [eks.services.k8s.aws]
    license: Apache-2.0

  - name: ack-elasticache
    git: https://github.com/aws-controllers-k8s/elasticache-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [elasticache.services.k8s.aws]
    license: Apache-2.0

  - name: ack-elbv2
    git: https://github.com/aws-controllers-k8s/elbv2-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [elbv2.services.k8s.aws]
    license: Apache-2.0

  - name: ack-emrcontainers
    git: https://github.com/aws-controllers-k8s/emrcontainers-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [emrcontainers.services.k8s.aws]
    license: Apache-2.0

  - name: ack-eventbridge
    git: https://github.com/aws-controllers-k8s/eventbridge-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [eventbridge.services.k8s.aws]
    license: Apache-2.0

  - name: ack-iam
    git: https://github.com/aws-controllers-k8s/iam-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [iam.services.k8s.aws]
    license: Apache-2.0

  - name: ack-kafka
    git: https://github.com/aws-controllers-k8s/kafka-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [kafka.services.k8s.aws]
    license: Apache-2.0

  - name: ack-keyspaces
    git: https://github.com/aws-controllers-k8s/keyspaces-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [keyspaces.services.k8s.aws]
    license: Apache-2.0

  - name: ack-kinesis
    git: https://github.com/aws-controllers-k8s/kinesis-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [kinesis.services.k8s.aws]
    license: Apache-2.0

  - name: ack-kms
    git: https://github.com/aws-controllers-k8s/kms-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [kms.services.k8s.aws]
    license: Apache-2.0

  - name: ack-lambda
    git: https://github.com/aws-controllers-k8s/lambda-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [lambda.services.k8s.aws]
    license: Apache-2.0

  - name: ack-memorydb
    git: https://github.com/aws-controllers-k8s/memorydb-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [memorydb.services.k8s.aws]
    license: Apache-2.0

  - name: ack-mq
    git: https://github.com/aws-controllers-k8s/mq-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [mq.services.k8s.aws]
    license: Apache-2.0

  - name: ack-networkfirewall
    git: https://github.com/aws-controllers-k8s/networkfirewall-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [networkfirewall.services.k8s.aws]
    license: Apache-2.0

  - name: ack-opensearchservice
    git: https://github.com/aws-controllers-k8s/opensearchservice-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [opensearchservice.services.k8s.aws]
    license: Apache-2.0

  - name: ack-organizations
    git: https://github.com/aws-controllers-k8s/organizations-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [organizations.services.k8s.aws]
    license: Apache-2.0

  - name: ack-pipes
    git: https://github.com/aws-controllers-k8s/pipes-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [pipes.services.k8s.aws]
    license: Apache-2.0

  - name: ack-prometheusservice
    git: https://github.com/aws-controllers-k8s/prometheusservice-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [prometheusservice.services.k8s.aws]
    license: Apache-2.0

  - name: ack-ram
    git: https://github.com/aws-controllers-k8s/ram-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [ram.services.k8s.aws]
    license: Apache-2.0

  - name: ack-rds
    git: https://github.com/aws-controllers-k8s/rds-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [rds.services.k8s.aws]
    license: Apache-2.0

  - name: ack-route53
    git: https://github.com/aws-controllers-k8s/route53-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [route53.services.k8s.aws]
    license: Apache-2.0

  - name: ack-route53resolver
    git: https://github.com/aws-controllers-k8s/route53resolver-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [route53resolver.services.k8s.aws]
    license: Apache-2.0

  - name: ack-runtime
    git: https://github.com/aws-controllers-k8s/runtime
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [services.k8s.aws]
    license: Apache-2.0

  - name: ack-s3
    git: https://github.com/aws-controllers-k8s/s3-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [s3.services.k8s.aws]
    license: Apache-2.0

  - name: ack-sagemaker
    git: https://github.com/aws-controllers-k8s/sagemaker-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [sagemaker.services.k8s.aws]
    license: Apache-2.0

  - name: ack-secretsmanager
    git: https://github.com/aws-controllers-k8s/secretsmanager-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [secretsmanager.services.k8s.aws]
    license: Apache-2.0

  - name: ack-sfn
    git: https://github.com/aws-controllers-k8s/sfn-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [sfn.services.k8s.aws]
    license: Apache-2.0

  - name: ack-sns
    git: https://github.com/aws-controllers-k8s/sns-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [sns.services.k8s.aws]
    license: Apache-2.0

  - name: ack-sqs
    git: https://github.com/aws-controllers-k8s/sqs-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [sqs.services.k8s.aws]
    license: Apache-2.0

  - name: ack-wafv2
    git: https://github.com/aws-controllers-k8s/wafv2-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [wafv2.services.k8s.aws]
    license: Apache-2.0

  - name: actions-runner-controller
    git: https://github.com/actions/actions-runner-controller
    tags: gha-runner-scale-set-*
    paths: [config/crd/bases/*.yaml]
    groups: [actions.github.com, actions.summerwind.dev]
    license: Apache-2.0

  - name: aerospike-operator
    git: https://github.com/aerospike/aerospike-kubernetes-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [asdb.aerospike.com]
    license: Apache-2.0

  - name: agent-sandbox
    git: https://github.com/kubernetes-sigs/agent-sandbox
    tags: v*
    paths: [k8s/crds/*.yaml]
    groups: [agents.x-k8s.io, extensions.agents.x-k8s.io]
    history: [0.5.6]
    license: Apache-2.0

  - name: agentgateway
    git: https://github.com/agentgateway/agentgateway
    tags: v*
    paths: [controller/install/helm/agentgateway-crds/templates/*.yaml]
    groups: [agentgateway.dev]
    license: Apache-2.0

  - name: aibrix
    git: https://github.com/vllm-project/aibrix
    tags: v*
    paths: [dist/chart/crds/*.yaml]
    groups: [autoscaling.aibrix.ai, model.aibrix.ai, orchestration.aibrix.ai]
    license: Apache-2.0

  - name: aistore
    git: https://github.com/NVIDIA/ais-k8s
    tags: v*
    paths: [operator/config/base/crd/*ais.nvidia.com_*.yaml]
    groups: [ais.nvidia.com, auth.ais.nvidia.com]
    license: MIT

  - name: aiven-operator
    git: https://github.com/aiven/aiven-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [aiven.io]
    history: [0.34.0, 0.37.0]
    license: Apache-2.0

  - name: akri
    git: https://github.com/project-akri/akri
    tags: v*
    paths: [deployment/helm/crds/*.yaml]
    groups: [akri.sh]
    license: Apache-2.0

  - name: akv2k8s
    git: https://github.com/SparebankenVest/azure-key-vault-to-kubernetes
    tags: "[0-9]*"
    paths: [crds/*.yaml]
    groups: [spv.no]
    license: Apache-2.0

  - name: amazon-cloudwatch-agent-operator
    git: https://github.com/aws/amazon-cloudwatch-agent-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [cloudwatch.aws.amazon.com]
    license: Apache-2.0

  - name: antrea
    git: https://github.com/antrea-io/antrea
    tags: v*
    paths:
      - build/charts/antrea/crds/*.yaml
      - multicluster/config/crd/bases/*.yaml
    groups: [crd.antrea.io, multicluster.crd.antrea.io]
    history: [1.15.2]
    overrides:
      - version: "<1.7"
        paths: [build/yamls/base/crds.yml]
      - version: "<1.8"
        paths:
          - build/charts/antrea/templates/crds/*.yaml
          - multicluster/config/crd/bases/*.yaml
    license: Apache-2.0

  - name: apisix-ingress-controller
    git: https://github.com/apache/apisix-ingress-controller
    tags: "[0-9]*"
    paths: [config/crd/bases/*.yaml]
    groups: [apisix.apache.org]
    history: [1.3.0, 1.4.1, 1.5.1, 1.7.1, 1.8.0]
    overrides:
      - version: "<2.0"
        paths: [samples/deploy/crd/v1/*.yaml]
    license: Apache-2.0

  - name: appcat
    git: https://github.com/vshn/appcat
    tags: v*
    paths: [crds/*.yaml]
    groups: [appcat.vshn.io, codey.io, exoscale.appcat.vshn.io, vshn.appcat.vshn.io]
    history: [4.196.0]
    license: BSD-3-Clause

  - name: application
    git: https://github.com/kubernetes-sigs/application
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [app.k8s.io]
    license: Apache-2.0

  - name: argo-cd
    git: https://github.com/argoproj/argo-cd
    tags: v*
    paths: [manifests/crds/*-crd.yaml]
    groups: [argoproj.io]
    license: Apache-2.0

  - name: argo-events
    git: https://github.com/argoproj/argo-events
    tags: v*
    paths: [manifests/base/crds/argoproj.io_*.yaml]
    groups: [argoproj.io]
    license: Apache-2.0

  - name: argo-rollouts
    git: https://github.com/argoproj/argo-rollouts
    tags: v*
    paths: [manifests/crds/*-crd.yaml]
    groups: [argoproj.io]
    license: Apache-2.0

  - name: argo-workflows
    git: https://github.com/argoproj/argo-workflows
    tags: v*
    paths: [manifests/base/crds/full/argoproj.io_*.yaml]
    groups: [argoproj.io]
    license: Apache-2.0

  - name: argocd-image-updater
    git: https://github.com/argoproj-labs/argocd-image-updater
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [argocd-image-updater.argoproj.io]
    license: Apache-2.0

  - name: argocd-operator
    git: https://github.com/argoproj-labs/argocd-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [argoproj.io]
    kinds: [ArgoCD, ArgoCDExport, NamespaceManagement, NotificationsConfiguration]
    license: Apache-2.0

  - name: atlas-operator
    git: https://github.com/ariga/atlas-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [db.atlasgo.io]
    license: Apache-2.0

  - name: authorino-operator
    git: https://github.com/Kuadrant/authorino-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [operator.authorino.kuadrant.io]
    license: Apache-2.0

  - name: aws-app-mesh-controller
    git: https://github.com/aws/aws-app-mesh-controller-for-k8s
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [appmesh.k8s.aws]
    history: [0.5.0]
    overrides:
      - version: "<1.0"
        paths: [deploy/all.yaml]
    license: Apache-2.0

  - name: aws-elb-envoy-provider
    git: https://github.com/aws/elb-envoy-remote-infra-provider
    tags: v*
    paths: [pkg/config/crd/*.yaml]
    groups: [gateway.elbproxy.aws]
    license: Apache-2.0

  - name: aws-gateway-api-controller
    git: https://github.com/aws/aws-application-networking-k8s
    tags: v*
    paths: [config/crds/bases/application-networking.k8s.aws_*.yaml]
    groups: [application-networking.k8s.aws]
    license: Apache-2.0

  - name: aws-global-accelerator-controller
    git: https://github.com/h3poteto/aws-global-accelerator-controller
    tags: v*
    paths: [config/crd/*.yaml]
    groups: [operator.h3poteto.dev]
    license: Apache-2.0

  - name: aws-load-balancer-controller
    git: https://github.com/kubernetes-sigs/aws-load-balancer-controller
    tags: v*
    paths: [helm/aws-load-balancer-controller/crds/*.yaml]
    groups: [aga.k8s.aws, elbv2.k8s.aws, gateway.k8s.aws]
    license: Apache-2.0

  - name: aws-network-policy-controller
    git: https://github.com/aws/amazon-network-policy-controller-k8s
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [networking.k8s.aws]
    license: Apache-2.0

  - name: aws-vpc-cni
    git: https://github.com/aws/amazon-vpc-cni-k8s
    tags: v*
    paths: [charts/aws-vpc-cni/crds/*.yaml]
    groups: [crd.k8s.amazonaws.com]
    license: Apache-2.0

  - name: aws-vpc-resource-controller
    git: https://github.com/aws/amazon-vpc-resource-controller-k8s
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [vpcresources.k8s.aws]
    license: Apache-2.0

  - name: awx-operator
    git: https://github.com/ansible/awx-operator
    tags: "[0-9]*"
    paths: [config/crd/bases/*.yaml]
    groups: [awx.ansible.com]
    license: Apache-2.0

  - name: azure-application-gateway-ingress
    git: https://github.com/Azure/application-gateway-kubernetes-ingress
    tags: "[0-9]*"
    paths: [helm/ingress-azure/crds/*.yaml]
    groups: [appgw.ingress.azure.io, appgw.ingress.k8s.io]
    license: MIT

  - name: azure-monitor-metrics
    git: https://github.com/Azure/prometheus-collector
    ref: main
    paths: [otelcollector/deploy/addon-chart/azure-monitor-metrics-addon/templates/ama-metrics-*monitor-crd.yaml]
    groups: [azmonitoring.coreos.com]
    license: MIT

  - name: azure-service-operator
    release: Azure/azure-service-operator
    tags: v2.*
    assets: [azureserviceoperator_customresourcedefinitions_*.yaml]
    groups: [alertsmanagement.azure.com, apimanagement.azure.com, app.azure.com, appconfiguration.azure.com, authorization.azure.com, batch.azure.com, botservice.azure.com, cache.azure.com, cdn.azure.com, cognitiveservices.azure.com, communication.azure.com, compute.azure.com, containerinstance.azure.com, containerregistry.azure.com, containerservice.azure.com, databasewatcher.azure.com, datafactory.azure.com, dataprotection.azure.com, dbformariadb.azure.com, dbformysql.azure.com, dbforpostgresql.azure.com, devices.azure.com, documentdb.azure.com, entra.azure.com, eventgrid.azure.com, eventhub.azure.com, insights.azure.com, keyvault.azure.com, kubernetesconfiguration.azure.com, kusto.azure.com, machinelearningservices.azure.com, managedidentity.azure.com, monitor.azure.com, network.azure.com, network.frontdoor.azure.com, notificationhubs.azure.com, operationalinsights.azure.com, portal.azure.com, quota.azure.com, redhatopenshift.azure.com, resources.azure.com, search.azure.com, security.azure.com, servicebus.azure.com, servicelinker.azure.com, signalrservice.azure.com, sql.azure.com, storage.azure.com, subscription.azure.com, synapse.azure.com, web.azure.com]
    license: MIT

  - name: bank-vaults
    git: https://github.com/bank-vaults/vault-operator
    tags: v*
    paths: [deploy/crd/bases/*.yaml]
    groups: [vault.banzaicloud.com]
    license: Apache-2.0

  - name: bitpoke-mysql-operator
    git: https://github.com/bitpoke/mysql-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [mysql.presslabs.org]
    license: Apache-2.0

  - name: bpfman-operator
    git: https://github.com/bpfman/bpfman-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [bpfman.io]
    history: [0.5.6]
    license: Apache-2.0

  - name: calico
    git: https://github.com/projectcalico/calico
    tags: v*
    paths:
      - libcalico-go/config/crd/crd.projectcalico.org_*.yaml
      - api/config/crd/*.yaml
    groups: [crd.projectcalico.org, projectcalico.org]
    overrides:
      - version: "<3.21"
        paths: ["_includes/charts/calico/crds/kdd/*.yaml"]
      - version: "<3.32"
        paths: [libcalico-go/config/crd/crd.projectcalico.org_*.yaml]
    license: Apache-2.0

  - name: camel-k
    git: https://github.com/apache/camel-k
    tags: v*
    paths: [pkg/resources/config/crd/bases/*.yaml]
    groups: [camel.apache.org]
    license: Apache-2.0

  - name: capsule
    git: https://github.com/projectcapsule/capsule
    tags: v*
    paths: [charts/capsule/crds/*.yaml]
    groups: [capsule.clastix.io]
    license: Apache-2.0

  - name: capsule-proxy
    git: https://github.com/projectcapsule/capsule-proxy
    tags: v*
    paths: [charts/capsule-proxy/crds/*.yaml]
    groups: [capsule.clastix.io]
    license: Apache-2.0

  - name: carvel-kapp-controller
    git: https://github.com/carvel-dev/kapp-controller
    tags: v*
    paths: [config/config/crds.yml]
    groups: [internal.packaging.carvel.dev, kappctrl.k14s.io, packaging.carvel.dev]
    license: Apache-2.0

  - name: carvel-secretgen-controller
    git: https://github.com/carvel-dev/secretgen-controller
    tags: v*
    paths: [config/package-bundle/config/crds.yml]
    groups: [secretgen.carvel.dev, secretgen.k14s.io]
    license: Apache-2.0

  - name: castai-workload-autoscaler
    git: https://github.com/castai/helm-charts
    tags: "castai-workload-autoscaler-[0-9]*"
    paths: [charts/castai-workload-autoscaler/files/*.yaml]
    groups: [autoscaling.cast.ai]
    license: Apache-2.0

  - name: ceph-csi-operator
    git: https://github.com/ceph/ceph-csi-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [csi.ceph.io]
    history: [0.6.0]
    license: Apache-2.0

  - name: cert-manager
    git: https://github.com/cert-manager/cert-manager
    tags: v*
    releases: 3
    paths: [deploy/crds/*.yaml]
    groups: [acme.cert-manager.io, cert-manager.io]
    history: [1.5.5]
    license: Apache-2.0

  - name: cert-manager-approver-policy
    git: https://github.com/cert-manager/approver-policy
    tags: v*
    paths: [deploy/crds/*.yaml]
    groups: [policy.cert-manager.io]
    license: Apache-2.0

  - name: cert-manager-aws-privateca-issuer
    git: https://github.com/cert-manager/aws-privateca-issuer
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [awspca.cert-manager.io]
    license: Apache-2.0

  - name: chaos-mesh
    git: https://github.com/chaos-mesh/chaos-mesh
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [chaos-mesh.org]
    license: Apache-2.0

  - name: chideat-valkey-operator
    git: https://github.com/chideat/valkey-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [rds.valkey.buf.red, valkey.buf.red]
    license: Apache-2.0

  - name: chisel-operator
    git: https://github.com/FyraLabs/chisel-operator
    tags: v*
    paths: [deploy/crd/*.yaml]
    groups: [chisel-operator.io]
    license: GPL-3.0

  - name: cilium
    git: https://github.com/cilium/cilium
    tags: v*
    paths: [pkg/k8s/apis/cilium.io/client/crds/*/cilium*.yaml]
    groups: [cilium.io]
    history: [1.12.19, 1.17.18, 1.18.18]
    overrides:
      - version: "<1.10"
        paths: [examples/crds/*.yaml]
    license: Apache-2.0

  - name: claudie
    git: https://github.com/berops/claudie
    tags: v*
    paths: [manifests/claudie/crd/*.yaml]
    groups: [claudie.io]
    license: Apache-2.0

  - name: clever-cloud-operator
    git: https://github.com/CleverCloud/clever-kubernetes-operator
    tags: v*
    paths: [deployments/kubernetes/helm/templates/custom-resource-definition.yaml]
    groups: [api.clever-cloud.com]
    license: MIT

  - name: clickhouse-inc-operator
    git: https://github.com/ClickHouse/clickhouse-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [clickhouse.com]
    license: Apache-2.0

  - name: clickhouse-operator
    git: https://github.com/Altinity/clickhouse-operator
    tags: release-*
    paths: [deploy/helm/clickhouse-operator/crds/*.yaml]
    groups: [clickhouse-keeper.altinity.com, clickhouse.altinity.com]
    license: Apache-2.0

  - name: cloudflare-operator
    git: https://github.com/containeroo/cloudflare-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [cloudflare-operator.io]
    license: GPL-3.0

  - name: cloudflare-origin-ca-issuer
    git: https://github.com/cloudflare/origin-ca-issuer
    tags: v*
    paths: [deploy/crds/*.yaml]
    groups: [cert-manager.k8s.cloudflare.com]
    license: BSD-3-Clause

  - name: cloudnative-pg
    git: https://github.com/cloudnative-pg/cloudnative-pg
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [postgresql.cnpg.io]
    license: Apache-2.0

  - name: cloudnative-pg-barman-cloud
    git: https://github.com/cloudnative-pg/plugin-barman-cloud
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [barmancloud.cnpg.io]
    license: Apache-2.0

  - name: cluster-api
    git: https://github.com/kubernetes-sigs/cluster-api
    tags: v*
    paths:
      - core/config/crd/bases/*.yaml
      - bootstrap/kubeadm/config/crd/bases/*.yaml
      - controlplane/kubeadm/config/crd/bases/*.yaml
      - cmd/clusterctl/config/crd/bases/*_providers.yaml
    groups: [addons.cluster.x-k8s.io, bootstrap.cluster.x-k8s.io, cluster.x-k8s.io, clusterctl.cluster.x-k8s.io, controlplane.cluster.x-k8s.io, ipam.cluster.x-k8s.io, runtime.cluster.x-k8s.io]
    history: [0.3.25, 1.4.9, 1.5.8]
    overrides:
      - version: "<1.14"
        paths:
          - config/crd/bases/*.yaml
          - bootstrap/kubeadm/config/crd/bases/*.yaml
          - controlplane/kubeadm/config/crd/bases/*.yaml
          - cmd/clusterctl/config/crd/bases/*_providers.yaml
    license: Apache-2.0

  - name: cluster-api-addon-provider-helm
    git: https://github.com/kubernetes-sigs/cluster-api-addon-provider-helm
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [addons.cluster.x-k8s.io]
    license: Apache-2.0

  - name: cluster-api-bootstrap-provider-talos
    git: https://github.com/siderolabs/cluster-api-bootstrap-provider-talos
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [bootstrap.cluster.x-k8s.io]
    history: [0.6.13]
    license: MPL-2.0

  - name: cluster-api-control-plane-provider-kamaji
    git: https://github.com/clastix/cluster-api-control-plane-provider-kamaji
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [controlplane.cluster.x-k8s.io]
    history: [0.19.0]
    license: Apache-2.0

  - name: cluster-api-control-plane-provider-talos
    git: https://github.com/siderolabs/cluster-api-control-plane-provider-talos
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [controlplane.cluster.x-k8s.io]
    license: MPL-2.0

  - name: cluster-api-ipam-provider-in-cluster
    git: https://github.com/kubernetes-sigs/cluster-api-ipam-provider-in-cluster
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [ipam.cluster.x-k8s.io]
    license: Apache-2.0

  - name: cluster-api-operator
    git: https://github.com/kubernetes-sigs/cluster-api-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [operator.cluster.x-k8s.io]
    history: [0.19.0]
    license: Apache-2.0

  - name: cluster-api-provider-aws
    git: https://github.com/kubernetes-sigs/cluster-api-provider-aws
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [bootstrap.cluster.x-k8s.io, controlplane.cluster.x-k8s.io, infrastructure.cluster.x-k8s.io]
    history: [0.6.9, 1.5.5, 2.3.5]
    license: Apache-2.0

  - name: cluster-api-provider-azure
    git: https://github.com/kubernetes-sigs/cluster-api-provider-azure
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [infrastructure.cluster.x-k8s.io]
    history: [0.4.15, 1.8.7]
    license: Apache-2.0

  - name: cluster-api-provider-byoh
    git: https://github.com/vmware-tanzu/cluster-api-provider-bringyourownhost
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [infrastructure.cluster.x-k8s.io]
    license: Apache-2.0

  - name: cluster-api-provider-cloudstack
    git: https://github.com/kubernetes-sigs/cluster-api-provider-cloudstack
    tags: v*
    paths: [config/crd/bases/infrastructure.cluster.x-k8s.io_*.yaml]
    groups: [infrastructure.cluster.x-k8s.io]
    license: Apache-2.0

  - name: cluster-api-provider-digitalocean
    git: https://github.com/kubernetes-sigs/cluster-api-provider-digitalocean
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [infrastructure.cluster.x-k8s.io]
    license: Apache-2.0

  - name: cluster-api-provider-docker
    git: https://github.com/kubernetes-sigs/cluster-api
    tags: v*
    paths: [test/infrastructure/docker/config/crd/bases/*.yaml]
    groups: [infrastructure.cluster.x-k8s.io]
    history: [1.4.9, 1.5.8, 1.14.5]
    license: Apache-2.0

  - name: cluster-api-provider-gcp
    git: https://github.com/kubernetes-sigs/cluster-api-provider-gcp
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [bootstrap.cluster.x-k8s.io, infrastructure.cluster.x-k8s.io]
    history: [1.5.0]
    license: Apache-2.0

  - name: cluster-api-provider-hetzner
    git: https://github.com/syself/cluster-api-provider-hetzner
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [infrastructure.cluster.x-k8s.io]
    license: Apache-2.0

  - name: cluster-api-provider-ibmcloud
    git: https://github.com/kubernetes-sigs/cluster-api-provider-ibmcloud
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [infrastructure.cluster.x-k8s.io]
    license: Apache-2.0

  - name: cluster-api-provider-kubevirt
    git: https://github.com/kubernetes-sigs/cluster-api-provider-kubevirt
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [infrastructure.cluster.x-k8s.io]
    license: Apache-2.0

  - name: cluster-api-provider-metal3
    git: https://github.com/metal3-io/cluster-api-provider-metal3
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [infrastructure.cluster.x-k8s.io]
    license: Apache-2.0

  - name: cluster-api-provider-nutanix
    git: https://github.com/nutanix-cloud-native/cluster-api-provider-nutanix
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [infrastructure.cluster.x-k8s.io]
    license: Apache-2.0

  - name: cluster-api-provider-oci
    git: https://github.com/oracle/cluster-api-provider-oci
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [infrastructure.cluster.x-k8s.io]
    license: Apache-2.0

  - name: cluster-api-provider-openstack
    git: https://github.com/kubernetes-sigs/cluster-api-provider-openstack
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [infrastructure.cluster.x-k8s.io]
    history: [0.2.0, 0.7.3, 0.9.2, 0.10.8, 0.11.8]
    license: Apache-2.0

  - name: cluster-api-provider-outscale
    git: https://github.com/outscale/cluster-api-provider-outscale
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [infrastructure.cluster.x-k8s.io]
    license: BSD-3-Clause

  - name: cluster-api-provider-proxmox
    git: https://github.com/ionos-cloud/cluster-api-provider-proxmox
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [infrastructure.cluster.x-k8s.io]
    license: Apache-2.0

  - name: cluster-api-provider-rke2
    git: https://github.com/rancher/cluster-api-provider-rke2
    tags: v*
    paths:
      - bootstrap/config/crd/bases/*.yaml
      - controlplane/config/crd/bases/*.yaml
    groups: [bootstrap.cluster.x-k8s.io, controlplane.cluster.x-k8s.io]
    license: Apache-2.0

  - name: cluster-api-provider-tinkerbell
    git: https://github.com/tinkerbell/cluster-api-provider-tinkerbell
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [infrastructure.cluster.x-k8s.io]
    license: Apache-2.0

  - name: cluster-api-provider-vsphere
    git: https://github.com/kubernetes-sigs/cluster-api-provider-vsphere
    tags: v*
    paths:
      - config/default/crd/bases/*.yaml
      - config/supervisor/crd/bases/*.yaml
    groups: [infrastructure.cluster.x-k8s.io, vmware.infrastructure.cluster.x-k8s.io]
    history: [1.8.10]
    overrides:
      - version: "<1.1"
        paths: [config/crd/bases/*.yaml]
      - version: "<1.11"
        paths:
          - config/default/crd/bases/*.yaml
          - config/supervisor/crd/*.yaml
    license: Apache-2.0

  - name: cluster-autoscaler
    git: https://github.com/kubernetes/autoscaler
    tags: "cluster-autoscaler-[0-9]*"
    paths: [cluster-autoscaler/apis/config/crd/*.yaml]
    groups: [autoscaling.x-k8s.io]
    license: Apache-2.0

  - name: clusternet
    git: https://github.com/clusternet/clusternet
    tags: v*
    paths: [manifests/crds/*.clusternet.io_*.yaml]
    groups: [apps.clusternet.io, clusters.clusternet.io]
    license: Apache-2.0

  - name: clustersecret
    git: https://github.com/zakkg3/ClusterSecret
    tags: "[0-9]*"
    paths: [charts/cluster-secret/crds/*.yaml]
    groups: [clustersecret.io]
    license: Apache-2.0

  - name: config-connector
    git: https://github.com/GoogleCloudPlatform/k8s-config-connector
    tags: v*
    paths:
      - config/crds/resources/*.yaml
      - operator/config/crd/bases/*.yaml
    groups: ["*.cnrm.cloud.google.com"]
    history: [1.49.1, 1.100.0, 1.110.0, 1.123.1, 1.125.0, 1.129.2, 1.134.4, 1.146.0, 1.154.1, 1.155.1, 1.156.0, 1.158.0, 1.160.0, 1.161.0, 1.162.0]
    overrides:
      - version: "<1.85"
        paths: [crds/*.yaml]
    license: Apache-2.0

  - name: confluent-for-kubernetes
    helm: https://packages.confluent.io/helm
    chart: confluent-for-kubernetes
    groups: [platform.confluent.io]
    license: NOASSERTION

  - name: consul
    git: https://github.com/hashicorp/consul-k8s
    tags: v*
    paths: [control-plane/config/crd/bases/*.yaml]
    groups: [auth.consul.hashicorp.com, consul.hashicorp.com]
    license: MPL-2.0

  - name: contour
    git: https://github.com/projectcontour/contour
    tags: v*
    paths: [examples/contour/01-crds.yaml]
    groups: [projectcontour.io]
    license: Apache-2.0

  - name: coralogix-operator
    git: https://github.com/coralogix/coralogix-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [coralogix.com]
    license: Apache-2.0

  - name: coroot-operator
    git: https://github.com/coroot/coroot-operator
    tags: v*
    paths:
      - config/crd/*.yaml
      - "!config/crd/*_legacy.yaml"
    groups: [coroot.com]
    license: Apache-2.0

  - name: cosi
    git: https://github.com/kubernetes-sigs/container-object-storage-interface
    tags: v*
    paths: [client/config/crd/*.yaml]
    groups: [objectstorage.k8s.io]
    license: Apache-2.0

  - name: cozystack-etcd-operator
    git: https://github.com/cozystack/etcd-operator
    tags: v*
    paths: [charts/etcd-operator/crd-bases/*.yaml]
    groups: [etcd-operator.cozystack.io]
    license: Apache-2.0

  - name: crossplane
    git: https://github.com/crossplane/crossplane
    tags: v*
    paths:
      - cluster/crds/*.yaml
      - cluster/meta/*.yaml
    groups: [apiextensions.crossplane.io, meta.pkg.crossplane.io, ops.crossplane.io, pkg.crossplane.io, protection.crossplane.io]
    history: [0.12.0, 0.14.0, 1.5.3, 1.10.4, 1.12.3, 1.20.15]
    overrides:
      - version: "<0.13"
        paths: [cluster/charts/crossplane-types/crds/*.yaml]
      - version: "<1.2"
        paths: [cluster/charts/crossplane/crds/*.yaml]
      - version: "<1.11"
        paths: [cluster/crds/*.yaml]
    license: Apache-2.0

  - name: crossplane-provider-aws
    git: https://github.com/crossplane-contrib/provider-upjet-aws
    tags: v*
    paths: [package/crds/*.yaml]
    groups: ["*.aws.m.upbound.io", "*.aws.upbound.io", aws.m.upbound.io, aws.upbound.io]
    license: Apache-2.0

  - name: crossplane-provider-azapi
    git: https://github.com/upbound/provider-upjet-azapi
    tags: v*
    paths: [package/crds/*.yaml]
    groups: [azapi.m.upbound.io, azapi.upbound.io, resources.azapi.m.upbound.io, resources.azapi.upbound.io]
    history: [0.1.0, 1.0.8]
    license: Apache-2.0

  - name: crossplane-provider-azure
    git: https://github.com/crossplane-contrib/provider-upjet-azure
    tags: v*
    paths: [package/crds/*.yaml]
    groups: ["*.azure.m.upbound.io", "*.azure.upbound.io", azure.m.upbound.io, azure.upbound.io]
    license: Apache-2.0

  - name: crossplane-provider-azuread
    git: https://github.com/crossplane-contrib/provider-upjet-azuread
    tags: v*
    paths: [package/crds/*.yaml]
    groups: ["*.azuread.m.upbound.io", "*.azuread.upbound.io", azuread.m.upbound.io, azuread.upbound.io]
    license: Apache-2.0

  - name: crossplane-provider-datadog
    git: https://github.com/upbound/provider-datadog
    tags: v*
    paths: [package/crds/*.yaml]
    groups: ["*.datadog.m.upbound.io", "*.datadog.upbound.io", datadog.m.upbound.io, datadog.upbound.io]
    license: Apache-2.0

  - name: crossplane-provider-gcp
    git: https://github.com/crossplane-contrib/provider-upjet-gcp
    tags: v*
    paths: [package/crds/*.yaml]
    groups: ["*.gcp.m.upbound.io", "*.gcp.upbound.io", gcp.m.upbound.io, gcp.upbound.io]
    license: Apache-2.0

  - name: crossplane-provider-github
    git: https://github.com/crossplane-contrib/provider-upjet-github
    tags: v*
    paths: [package/crds/*.yaml]
    groups: ["*.github.m.upbound.io", "*.github.upbound.io", github.m.upbound.io, github.upbound.io]
    license: Apache-2.0

  - name: crossplane-provider-grafana
    git: https://github.com/grafana/crossplane-provider-grafana
    tags: v*
    paths: [package/crds/*.yaml]
    groups: ["*.grafana.crossplane.io", "*.grafana.m.crossplane.io", "*.grafana.o.crossplane.io", grafana.crossplane.io, grafana.m.crossplane.io]
    history: [0.0.1, 0.17.0, 0.40.1]
    license: Apache-2.0

  - name: crossplane-provider-helm
    git: https://github.com/crossplane-contrib/provider-helm
    tags: v*
    paths: [package/crds/*.yaml]
    groups: [helm.crossplane.io, helm.m.crossplane.io]
    license: Apache-2.0

  - name: crossplane-provider-keycloak
    git: https://github.com/crossplane-contrib/provider-keycloak
    tags: v*
    paths: [package/crds/*.yaml]
    groups: ["*.keycloak.crossplane.io", "*.keycloak.m.crossplane.io", keycloak.crossplane.io, keycloak.m.crossplane.io]
    license: Apache-2.0

  - name: crossplane-provider-kubernetes
    git: https://github.com/crossplane-contrib/provider-kubernetes
    tags: v*
    paths: [package/crds/*.yaml]
    groups: [kubernetes.crossplane.io, kubernetes.m.crossplane.io]
    license: Apache-2.0

  - name: crossplane-provider-opentofu
    git: https://github.com/upbound/provider-opentofu
    tags: v*
    paths: [package/crds/*.yaml]
    groups: [opentofu.m.upbound.io, opentofu.upbound.io]
    license: Apache-2.0

  - name: crossplane-provider-sql
    git: https://github.com/crossplane-contrib/provider-sql
    tags: v*
    paths: [package/crds/*.yaml]
    groups: [mssql.sql.crossplane.io, mssql.sql.m.crossplane.io, mysql.sql.crossplane.io, mysql.sql.m.crossplane.io, postgresql.sql.crossplane.io, postgresql.sql.m.crossplane.io]
    license: Apache-2.0

  - name: crossplane-provider-terraform
    git: https://github.com/upbound/provider-terraform
    tags: v*
    paths: [package/crds/*.yaml]
    groups: [tf.m.upbound.io, tf.upbound.io]
    license: Apache-2.0

  - name: crossplane-provider-upbound
    git: https://github.com/upbound/provider-upbound
    tags: v*
    paths: [package/crds/*.yaml]
    groups: [iam.m.upbound.io, iam.upbound.io, m.upbound.io, repository.m.upbound.io, repository.upbound.io, upbound.io]
    license: Apache-2.0

  - name: crossplane-provider-vault
    git: https://github.com/upbound/provider-vault
    tags: v*
    paths: [package/crds/*.yaml]
    groups: ["*.vault.m.upbound.io", "*.vault.upbound.io", vault.m.upbound.io, vault.upbound.io]
    license: Apache-2.0

  - name: crossplane-v1
    git: https://github.com/crossplane/crossplane
    tags: v*
    version: ^1
    paths: [cluster/crds/secrets.crossplane.io_*.yaml]
    groups: [secrets.crossplane.io]
    license: Apache-2.0

  - name: crunchy-postgres-operator
    git: https://github.com/CrunchyData/postgres-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [postgres-operator.crunchydata.com]
    history: [5.8.10]
    license: Apache-2.0

  - name: dapr
    git: https://github.com/dapr/dapr
    tags: v*
    paths: [charts/dapr/crds/*.yaml]
    groups: [dapr.io]
    license: Apache-2.0

  - name: datadog-operator
    git: https://github.com/DataDog/datadog-operator
    tags: v*
    paths: [config/crd/bases/v1/*.yaml]
    groups: [datadoghq.com]
    history: [1.7.0]
    license: Apache-2.0

  - name: db-operator
    git: https://github.com/db-operator/db-operator
    tags: "[0-9]*"
    paths: [config/crd/bases/*.yaml]
    groups: [kinda.rocks]
    history: [2.40.0]
    license: Apache-2.0

  - name: debezium-operator
    git: https://github.com/debezium/debezium-operator
    ref: main
    paths: [k8/*.debezium.io-v1.yml]
    groups: [debezium.io]
    license: Apache-2.0

  - name: dex
    git: https://github.com/dexidp/dex
    tags: v*
    paths: [scripts/manifests/crds/*.yaml]
    groups: [dex.coreos.com]
    license: Apache-2.0

  - name: doppler
    git: https://github.com/DopplerHQ/kubernetes-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [secrets.doppler.com]
    license: Apache-2.0

  - name: dragonfly-operator
    git: https://github.com/dragonflydb/dragonfly-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [dragonflydb.io]
    license: Apache-2.0

  - name: druid-operator
    git: https://github.com/apache/druid-operator
    ref: master
    paths: [config/crd/bases/*.yaml]
    groups: [druid.apache.org]
    license: Apache-2.0

  - name: dynatrace-operator
    git: https://github.com/Dynatrace/dynatrace-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [dynatrace.com]
    history: [1.1.1, 1.6.3, 1.7.4, 1.9.2]
    license: Apache-2.0

  - name: eck
    git: https://github.com/elastic/cloud-on-k8s
    tags: v*
    paths: [config/crds/v1/all-crds.yaml]
    groups: [agent.k8s.elastic.co, apm.k8s.elastic.co, autoops.k8s.elastic.co, autoscaling.k8s.elastic.co, beat.k8s.elastic.co, elasticsearch.k8s.elastic.co, enterprisesearch.k8s.elastic.co, kibana.k8s.elastic.co, logstash.k8s.elastic.co, maps.k8s.elastic.co, packageregistry.k8s.elastic.co, stackconfigpolicy.k8s.elastic.co]
    license: Elastic-2.0

  - name: edp-keycloak-operator
    git: https://github.com/epam/edp-keycloak-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [v1.edp.epam.com]
    history: [1.22.0]
    overrides:
      - version: "<1.13"
        paths: [deploy-templates/crds/*.yaml]
    license: Apache-2.0

  - name: eks-anywhere
    git: https://github.com/aws/eks-anywhere
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [anywhere.eks.amazonaws.com]
    license: Apache-2.0

  - name: eks-anywhere-packages
    git: https://github.com/aws/eks-anywhere-packages
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [packages.eks.amazonaws.com]
    license: Apache-2.0

  - name: eks-distro
    git: https://github.com/aws/eks-distro-build-tooling
    ref: main
    paths: [release/config/crds/*.yaml]
    groups: [distro.eks.amazonaws.com]
    license: Apache-2.0

  - name: elemental-operator
    git: https://github.com/rancher/elemental-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [elemental.cattle.io]
    license: Apache-2.0

  - name: emissary-ingress
    git: https://github.com/emissary-ingress/emissary
    tags: v*
    paths: [pkg/api/getambassador.io/crds.yaml]
    groups: [getambassador.io]
    history: [1.12.4, 1.14.4]
    overrides:
      - version: "<1.13"
        paths: [docs/yaml/aes-crds.yaml]
      - version: "<2.0"
        paths: [charts/ambassador/crds/*.yaml]
      - version: "<2.1"
        paths: [charts/emissary-ingress/crds/*.yaml]
    license: Apache-2.0

  - name: emqx-operator
    helm: https://repos.emqx.io/charts
    chart: emqx-operator
    groups: [apps.emqx.io]
    license: Apache-2.0

  - name: envoy-ai-gateway
    git: https://github.com/envoyproxy/ai-gateway
    tags: v*
    paths: [manifests/charts/ai-gateway-crds-helm/templates/*.yaml]
    groups: [aigateway.envoyproxy.io]
    license: Apache-2.0

  - name: envoy-gateway
    git: https://github.com/envoyproxy/gateway
    tags: v*
    paths: [charts/gateway-helm/charts/crds/crds/generated/*.yaml]
    groups: [gateway.envoyproxy.io]
    overrides:
      - version: "<0.4"
        paths: [internal/provider/kubernetes/config/crd/bases/*.yaml]
      - version: "<1.8"
        paths: [charts/gateway-helm/crds/generated/*.yaml]
    license: Apache-2.0

  - name: epinio
    git: https://github.com/epinio/helm-charts
    tags: "epinio-[0-9]*"
    paths: [chart/epinio/crds/*.yaml]
    groups: [application.epinio.io]
    license: NOASSERTION

  - name: eraser
    git: https://github.com/eraser-dev/eraser
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [eraser.sh]
    license: Apache-2.0

  - name: external-dns
    git: https://github.com/kubernetes-sigs/external-dns
    tags: v*
    paths: [config/crd/standard/*.yaml]
    groups: [externaldns.k8s.io]
    overrides:
      - version: "<0.14"
        paths: [docs/contributing/crd-source/*.yaml]
      - version: "<0.17"
        paths: [charts/external-dns/crds/*.yaml]
    license: Apache-2.0

  - name: external-secrets
    git: https://github.com/external-secrets/external-secrets
    tags: v*
    releases: 3
    paths: [config/crds/bases/*external-secrets.io_*.yaml]
    groups: [external-secrets.io, generators.external-secrets.io]
    history: [0.15.1, 0.16.2]
    overrides:
      - version: "<0.5"
        paths: [deploy/crds/*.yaml]
    license: Apache-2.0

  - name: external-snapshotter
    git: https://github.com/kubernetes-csi/external-snapshotter
    tags: v*
    paths: [client/config/crd/*snapshot*.yaml]
    groups: [groupsnapshot.storage.k8s.io, snapshot.storage.k8s.io]
    history: [5.0.1, 8.1.1]
    license: Apache-2.0

  - name: falco-operator
    git: https://github.com/falcosecurity/falco-operator
    tags: v*
    paths: [chart/falco-operator/crds/*.yaml]
    groups: [artifact.falcosecurity.dev, instance.falcosecurity.dev]
    license: Apache-2.0

  - name: flagger
    git: https://github.com/fluxcd/flagger
    tags: v*
    paths: [artifacts/flagger/crd.yaml]
    groups: [flagger.app]
    history: [1.5.0]
    license: Apache-2.0

  - name: fleet
    git: https://github.com/rancher/fleet
    tags: v*
    paths: [charts/fleet-crd/templates/crds.yaml]
    groups: [fleet.cattle.io]
    license: Apache-2.0

  - name: flink-kubernetes-operator
    git: https://github.com/apache/flink-kubernetes-operator
    tags: release-*
    paths: [helm/flink-kubernetes-operator/crds/*.yml]
    groups: [flink.apache.org]
    license: Apache-2.0

  - name: fluent-operator
    git: https://github.com/fluent/fluent-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [fluentbit.fluent.io, fluentd.fluent.io]
    license: Apache-2.0

  - name: fluid
    git: https://github.com/fluid-cloudnative/fluid
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [data.fluid.io]
    license: Apache-2.0

  - name: flux-helm-controller
    git: https://github.com/fluxcd/helm-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [helm.toolkit.fluxcd.io]
    history: [0.0.10, 1.3.0, 1.4.5]
    license: Apache-2.0

  - name: flux-image-automation-controller
    git: https://github.com/fluxcd/image-automation-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [image.toolkit.fluxcd.io]
    history: [0.26.1, 0.41.2, 1.1.4]
    license: Apache-2.0

  - name: flux-image-reflector-controller
    git: https://github.com/fluxcd/image-reflector-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [image.toolkit.fluxcd.io]
    history: [0.22.1, 0.35.2, 1.1.2]
    license: Apache-2.0

  - name: flux-kustomize-controller
    git: https://github.com/fluxcd/kustomize-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [kustomize.toolkit.fluxcd.io]
    history: [0.0.13, 1.6.1, 1.7.3]
    license: Apache-2.0

  - name: flux-notification-controller
    git: https://github.com/fluxcd/notification-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [notification.toolkit.fluxcd.io]
    history: [0.0.11, 1.6.0, 1.8.4]
    license: Apache-2.0

  - name: flux-operator
    git: https://github.com/controlplaneio-fluxcd/flux-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [fluxcd.controlplane.io]
    license: AGPL-3.0

  - name: flux-source-controller
    git: https://github.com/fluxcd/source-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [source.toolkit.fluxcd.io]
    history: [0.0.18, 1.6.2, 1.7.4]
    license: Apache-2.0

  - name: flux-source-watcher
    git: https://github.com/fluxcd/source-watcher
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [source.extensions.fluxcd.io]
    license: Apache-2.0

  - name: garage-operator
    git: https://github.com/rajsinghtech/garage-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [garage.rajsingh.info]
    history: [0.4.10, 0.9.10]
    license: Apache-2.0

  - name: gatekeeper
    git: https://github.com/open-policy-agent/gatekeeper
    tags: v*
    paths: [charts/gatekeeper/crds/*.yaml]
    groups: [audit.gatekeeper.sh, config.gatekeeper.sh, connection.gatekeeper.sh, expansion.gatekeeper.sh, externaldata.gatekeeper.sh, mutations.gatekeeper.sh, status.gatekeeper.sh, syncset.gatekeeper.sh, templates.gatekeeper.sh]
    license: Apache-2.0

  - name: gateway-api
    git: https://github.com/kubernetes-sigs/gateway-api
    tags: v*
    paths:
      - config/crd/standard/*.yaml
      - config/crd/experimental/gateway.networking.x-k8s.io_*.yaml
    groups: [gateway.networking.k8s.io, gateway.networking.x-k8s.io]
    history: [0.5.1, 0.7.1, 1.0.0, 1.2.1, 1.4.1]
    overrides:
      - version: "<0.5"
        paths: [config/crd/v1alpha2/*.yaml]
      - version: "<1.3"
        paths: [config/crd/standard/*.yaml]
    license: Apache-2.0

  # The API versions that only the experimental channel serves.
  - name: gateway-api-experimental
    git: https://github.com/kubernetes-sigs/gateway-api
    tags: v*
    paths: [config/crd/experimental/gateway.networking.*.yaml]
    groups: [gateway.networking.k8s.io, gateway.networking.x-k8s.io]
    history: [0.5.1, 0.7.1, 1.0.0, 1.1.1, 1.2.1, 1.4.1]
    overrides:
      - version: "<0.5"
        paths: [config/crd/v1alpha2/*.yaml]
    license: Apache-2.0

  - name: gateway-api-inference-extension
    git: https://github.com/kubernetes-sigs/gateway-api-inference-extension
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [inference.networking.k8s.io, inference.networking.x-k8s.io]
    license: Apache-2.0

  - name: gitlab-operator
    helm: https://charts.gitlab.io
    chart: gitlab-operator
    groups: [apps.gitlab.com]
    license: NOASSERTION

  - name: gke-compute-class-api
    git: https://github.com/GoogleCloudPlatform/compute-class-api
    tags: "[0-9]*"
    paths: [cloud.google.com_*.yaml]
    groups: [cloud.google.com]
    license: Apache-2.0

  - name: gke-gateway-api
    git: https://github.com/GoogleCloudPlatform/gke-gateway-api
    ref: main
    paths: [config/crd/*.yaml]
    groups: [networking.gke.io]
    license: Apache-2.0

  - name: gke-managed-certs
    git: https://github.com/GoogleCloudPlatform/gke-managed-certs
    tags: v*
    paths: [deploy/managedcertificates-crd.yaml]
    groups: [networking.gke.io]
    history: [1.1.0]
    license: Apache-2.0

  - name: gke-networking-api
    git: https://github.com/GoogleCloudPlatform/gke-networking-api
    tags: v*
    paths: [config/crds/*.yaml]
    groups: [networking.gke.io]
    history: [0.1.1]
    license: Apache-2.0

  - name: gloo
    git: https://github.com/solo-io/gloo
    tags: v*
    paths: [install/helm/gloo/crds/*.yaml]
    groups: [enterprise.gloo.solo.io, gateway.gloo.solo.io, gateway.solo.io, gloo.solo.io, ratelimit.solo.io]
    license: Apache-2.0

  - name: google-managed-prometheus
    git: https://github.com/GoogleCloudPlatform/prometheus-engine
    tags: v*
    paths: [charts/operator/crds/*.yaml]
    groups: [monitoring.googleapis.com]
    license: Apache-2.0

  - name: grafana-alloy
    git: https://github.com/grafana/alloy
    tags: v*
    paths: [operations/helm/charts/alloy/charts/crds/crds/*.yaml]
    groups: [monitoring.grafana.com]
    license: Apache-2.0

  - name: grafana-alloy-operator
    git: https://github.com/grafana/alloy-operator
    tags: alloy-operator-*
    paths: [charts/alloy-crd/crds/*.yaml]
    groups: [collectors.grafana.com]
    license: Apache-2.0

  - name: grafana-operator
    git: https://github.com/grafana/grafana-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [grafana.integreatly.org]
    license: Apache-2.0

  - name: grafana-rollout-operator
    git: https://github.com/grafana/rollout-operator
    tags: v*
    paths: [operations/rollout-operator/crds/*.yaml]
    groups: [rollout-operator.grafana.com]
    license: Apache-2.0

  - name: gravitee
    git: https://github.com/gravitee-io/gravitee-kubernetes-operator
    tags: "[0-9]*"
    paths: [crds/gravitee.io/*.yaml]
    groups: [gravitee.io]
    license: Apache-2.0

  - name: haproxy-ingress
    git: https://github.com/haproxytech/kubernetes-ingress
    tags: v*
    paths: [crs/definition/*.yaml]
    groups: [ingress.v1.haproxy.org, ingress.v3.haproxy.org]
    license: Apache-2.0

  - name: hcp-terraform-operator
    git: https://github.com/hashicorp/hcp-terraform-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [app.terraform.io]
    license: MPL-2.0

  - name: hivemq-platform-operator
    git: https://github.com/hivemq/helm-charts
    tags: hivemq-platform-operator-*
    paths: [charts/hivemq-platform-operator/crds/*.yml]
    groups: [hivemq.com]
    license: Apache-2.0

  - name: holmesgpt
    git: https://github.com/HolmesGPT/holmesgpt
    tags: "[0-9]*"
    paths: [helm/holmes/crds/*.yaml]
    groups: [holmesgpt.dev]
    license: Apache-2.0

  - name: infisical
    git: https://github.com/Infisical/kubernetes-operator
    tags: "infisical-k8-operator/v[0-9]*"
    paths: [config/crd/bases/*.yaml]
    groups: [secrets.infisical.com]
    license: MIT

  - name: intel-device-plugins
    git: https://github.com/intel/intel-device-plugins-for-kubernetes
    tags: v*
    paths: [deployments/operator/crd/bases/*.yaml]
    groups: [deviceplugin.intel.com, fpga.intel.com]
    license: Apache-2.0

  - name: istio
    git: https://github.com/istio/api
    tags: "[0-9]*"
    paths: [kubernetes/customresourcedefinitions.gen.yaml]
    groups: [extensions.istio.io, networking.istio.io, security.istio.io, telemetry.istio.io]
    license: Apache-2.0

  - name: jaeger-operator
    git: https://github.com/jaegertracing/jaeger-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [jaegertracing.io]
    license: Apache-2.0

  - name: jfrog-registry-operator
    git: https://github.com/jfrog/jfrog-registry-operator
    tags: "[0-9]*"
    paths: [config/crd/bases/*_cluster_scope.yaml]
    groups: [apps.jfrog.com]
    license: Apache-2.0

  - name: jobset
    git: https://github.com/kubernetes-sigs/jobset
    tags: v*
    paths: [config/components/crd/bases/*.yaml]
    groups: [jobset.x-k8s.io]
    license: Apache-2.0

  - name: k0s
    git: https://github.com/k0sproject/k0s
    tags: v*
    paths: [static/_crds/*/*.yaml]
    groups: [autopilot.k0sproject.io, etcd.k0sproject.io, helm.k0sproject.io, k0s.k0sproject.io]
    license: Apache-2.0

  - name: k0smotron
    git: https://github.com/k0sproject/k0smotron
    tags: v*
    paths:
      - config/clusterapi/*/crd/bases/*.yaml
      - config/standalone/crd/bases/*.yaml
    groups: [bootstrap.cluster.x-k8s.io, controlplane.cluster.x-k8s.io, infrastructure.cluster.x-k8s.io, k0smotron.io]
    history: [0.9.6]
    overrides:
      - version: "<1.6"
        paths: [config/crd/bases/*.yaml]
      - version: "<1.10"
        paths: [config/crd/bases/*/*.yaml]
    license: Apache-2.0

  - name: k3s-helm-controller
    git: https://github.com/k3s-io/helm-controller
    tags: v*
    paths: [pkg/crds/yaml/generated/*.yaml]
    groups: [helm.cattle.io]
    license: Apache-2.0

  - name: k6-operator
    git: https://github.com/grafana/k6-operator
    tags: v*
    paths: [bundle.yaml]
    groups: [k6.io]
    license: Apache-2.0

  - name: k8s-cleaner
    git: https://github.com/gianlucam76/k8s-cleaner
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [apps.projectsveltos.io]
    license: Apache-2.0

  - name: k8ssandra-cass-operator
    git: https://github.com/k8ssandra/cass-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [cassandra.datastax.com, control.k8ssandra.io]
    license: Apache-2.0

  - name: k8ssandra-operator
    git: https://github.com/k8ssandra/k8ssandra-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [config.k8ssandra.io, control.k8ssandra.io, k8ssandra.io, medusa.k8ssandra.io, reaper.k8ssandra.io, replication.k8ssandra.io, stargate.k8ssandra.io]
    license: Apache-2.0

  - name: k8up
    git: https://github.com/k8up-io/k8up
    tags: v*
    paths: [config/crd/apiextensions.k8s.io/v1/*.yaml]
    groups: [k8up.io]
    license: Apache-2.0

  - name: kagent
    git: https://github.com/kagent-dev/kagent
    tags: v*
    paths: [helm/kagent-crds/templates/*kagent.dev_*.yaml]
    groups: [api.kagent.dev, kagent.dev]
    history: [0.5.5, 0.6.21, 0.10.8]
    license: Apache-2.0

  - name: kamaji
    git: https://github.com/clastix/kamaji
    ref: master
    paths: [charts/kamaji/crds/*.yaml]
    groups: [kamaji.clastix.io]
    license: Apache-2.0

  - name: kargo
    git: https://github.com/akuity/kargo
    tags: v*
    paths: [charts/kargo/resources/crds/*.yaml]
    groups: [kargo.akuity.io]
    license: Apache-2.0

  - name: karmada
    git: https://github.com/karmada-io/karmada
    tags: v*
    paths: [charts/karmada/_crds/bases/*/*karmada.io_*.yaml]
    groups: [apps.karmada.io, autoscaling.karmada.io, config.karmada.io, networking.karmada.io, policy.karmada.io, remedy.karmada.io, work.karmada.io]
    license: Apache-2.0

  - name: karpenter
    git: https://github.com/kubernetes-sigs/karpenter
    tags: v*
    paths: [pkg/apis/crds/karpenter.sh_*.yaml]
    groups: [karpenter.sh]
    history: [0.32.10, 1.0.9]
    license: Apache-2.0

  - name: karpenter-aws
    git: https://github.com/aws/karpenter-provider-aws
    tags: v*
    paths: [pkg/apis/crds/karpenter.k8s.aws_*.yaml]
    groups: [karpenter.k8s.aws]
    history: [0.32.10, 1.0.14]
    overrides:
      - version: "<0.19"
        paths: [charts/karpenter/crds/*.yaml]
    license: Apache-2.0

  - name: karpenter-azure
    git: https://github.com/Azure/karpenter-provider-azure
    tags: v*
    paths: [pkg/apis/crds/karpenter.azure.com_*.yaml]
    groups: [karpenter.azure.com]
    license: Apache-2.0

  - name: keda
    git: https://github.com/kedacore/keda
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [eventing.keda.sh, keda.sh]
    license: Apache-2.0

  - name: keda-http-add-on
    git: https://github.com/kedacore/http-add-on
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [http.keda.sh]
    license: Apache-2.0

  - name: keptn
    git: https://github.com/keptn/lifecycle-toolkit
    tags: keptn-v*
    paths:
      - lifecycle-operator/config/crd/bases/*.yaml
      - metrics-operator/config/crd/bases/*.yaml
    groups: [lifecycle.keptn.sh, metrics.keptn.sh, options.keptn.sh]
    license: Apache-2.0

  - name: kernel-module-management
    git: https://github.com/kubernetes-sigs/kernel-module-management
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [kmm.sigs.x-k8s.io]
    license: Apache-2.0

  - name: keycloak
    git: https://github.com/keycloak/keycloak-k8s-resources
    tags: "[0-9]*"
    paths: [kubernetes/*.k8s.keycloak.org-v1.yml]
    groups: [k8s.keycloak.org]
    license: Apache-2.0

  - name: kgateway
    git: https://github.com/kgateway-dev/kgateway
    tags: v*
    paths: [install/helm/kgateway-crds/templates/gateway.kgateway.dev_*.yaml]
    groups: [gateway.kgateway.dev]
    license: Apache-2.0

  - name: kiali
    git: https://github.com/kiali/kiali-operator
    tags: v*
    paths: [crd-docs/crd/*.yaml]
    groups: [kiali.io]
    license: Apache-2.0

  - name: kluctl-template-controller
    git: https://github.com/kluctl/template-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [templates.kluctl.io]
    license: Apache-2.0

  - name: knative-eventing
    git: https://github.com/knative/eventing
    tags: knative-v*
    paths:
      - config/core/resources/*.yaml
      - config/channels/in-memory-channel/resources/in-memory-channel.yaml
    groups: [eventing.knative.dev, flows.knative.dev, messaging.knative.dev, sinks.knative.dev, sources.knative.dev]
    license: Apache-2.0

  - name: knative-operator
    git: https://github.com/knative/operator
    tags: knative-v*
    paths: [config/crd/bases/*.yaml]
    groups: [operator.knative.dev]
    license: Apache-2.0

  - name: knative-serving
    git: https://github.com/knative/serving
    tags: knative-v*
    paths:
      - config/core/300-resources/*.yaml
      - config/core/300-imagecache.yaml
    groups: [autoscaling.internal.knative.dev, caching.internal.knative.dev, networking.internal.knative.dev, serving.knative.dev]
    license: Apache-2.0

  - name: kong
    git: https://github.com/Kong/kong-operator
    tags: v*
    paths:
      - config/crd/kong-operator/*konghq.com_*.yaml
      - config/crd/ingress-controller-incubator/*konghq.com_*.yaml
    groups: [aiconfiguration.konghq.com, aigateway.konghq.com, configuration.konghq.com, eventgateway.konghq.com, gateway-operator.konghq.com, incubator.ingress-controller.konghq.com, konnect.konghq.com, mcp.konghq.com]
    history: [1.4.2, 2.2.7]
    overrides:
      - version: "<2.0"
        paths: [config/crd/bases/*.yaml]
      - version: "<2.1"
        paths:
          - config/crd/kong-operator/*konghq.com_*.yaml
          - charts/kong-operator/charts/kic-crds/crds/*.yaml
    license: Apache-2.0

  # The kinds that the Kong operator has dropped.
  - name: kong-ingress-controller
    git: https://github.com/Kong/kubernetes-configuration
    tags: v*
    version: ^1
    paths: [config/crd/ingress-controller/configuration.konghq.com_*.yaml]
    groups: [configuration.konghq.com]
    kinds: [KongIngress, TCPIngress, UDPIngress]
    license: MIT

  - name: konveyor-operator
    git: https://github.com/konveyor/operator
    tags: v*
    paths: [bundle/manifests/*.yaml]
    groups: [konveyor.io, tackle.konveyor.io]
    license: Apache-2.0

  - name: koperator
    git: https://github.com/adobe/koperator
    tags: "[0-9]*"
    paths: [config/base/crds/*.yaml]
    groups: [kafka.banzaicloud.io]
    license: Apache-2.0

  - name: kopiur
    git: https://github.com/home-operations/kopiur
    tags: "[0-9]*"
    paths: [deploy/crds/all-crds.yaml]
    groups: [kopiur.home-operations.com]
    license: AGPL-3.0-only

  - name: kpack
    git: https://github.com/buildpacks-community/kpack
    tags: v*
    paths: [config/*.yaml]
    groups: [kpack.io]
    license: Apache-2.0

  - name: kro
    git: https://github.com/kubernetes-sigs/kro
    tags: v*
    paths: [helm/crds/*.yaml]
    groups: [internal.kro.run, kro.run]
    license: Apache-2.0

  - name: kserve
    git: https://github.com/kserve/kserve
    tags: v*
    paths:
      - config/crd/full/serving.kserve.io_*.yaml
      - config/crd/full/*/serving.kserve.io_*.yaml
    groups: [serving.kserve.io]
    overrides:
      - version: "<0.13"
        paths: [config/crd/serving.kserve.io_*.yaml]
      - version: "<0.16"
        paths: [config/crd/full/serving.kserve.io_*.yaml]
    license: Apache-2.0

  - name: kthena
    git: https://github.com/volcano-sh/kthena
    tags: v*
    paths:
      - charts/kthena/charts/networking/crds/*.yaml
      - charts/kthena/charts/workload/crds/*.yaml
    groups: [networking.serving.volcano.sh, workload.serving.volcano.sh]
    license: Apache-2.0

  - name: kuadrant
    git: https://github.com/Kuadrant/kuadrant-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [extensions.kuadrant.io, kuadrant.io]
    license: Apache-2.0

  - name: kube-fledged
    helm: https://senthilrch.github.io/kubefledged-charts
    chart: kube-fledged
    groups: [kubefledged.io]
    license: Apache-2.0

  - name: kube-ovn
    git: https://github.com/kubeovn/kube-ovn
    tags: v*
    paths: [charts/kube-ovn-v2/crds/*.yaml]
    groups: [kubeovn.io]
    license: Apache-2.0

  - name: kubearmor
    git: https://github.com/kubearmor/KubeArmor
    tags: v*
    paths:
      - pkg/KubeArmorController/config/crd/bases/*.yaml
      - pkg/KubeArmorOperator/config/crd/bases/*.yaml
    groups: [operator.kubearmor.com, security.kubearmor.com]
    license: Apache-2.0

  - name: kubeblocks
    git: https://github.com/apecloud/kubeblocks
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [apps.kubeblocks.io, dataprotection.kubeblocks.io, experimental.kubeblocks.io, extensions.kubeblocks.io, operations.kubeblocks.io, parameters.kubeblocks.io, trace.kubeblocks.io, workloads.kubeblocks.io]
    history: [0.6.5, 0.8.4, 0.9.5]
    license: AGPL-3.0

  - name: kubeedge
    git: https://github.com/kubeedge/kubeedge
    tags: v*
    paths: [manifests/charts/cloudcore/crds/*.yaml]
    groups: [apps.kubeedge.io, devices.kubeedge.io, operations.kubeedge.io, policy.kubeedge.io, reliablesyncs.kubeedge.io, rules.kubeedge.io]
    license: Apache-2.0

  - name: kubeflow-dashboard
    git: https://github.com/kubeflow/dashboard
    tags: v*
    paths:
      - components/poddefaults-webhooks/manifests/kustomize/base/crd.yaml
      - components/profile-controller/manifests/kustomize/base/crd/*.yaml
    groups: [kubeflow.org]
    license: Apache-2.0

  - name: kubeflow-katib
    git: https://github.com/kubeflow/katib
    tags: v*
    paths: [manifests/v1beta1/components/crd/*.yaml]
    groups: [kubeflow.org]
    license: Apache-2.0

  - name: kubeflow-mpi-operator
    git: https://github.com/kubeflow/mpi-operator
    tags: v*
    paths: [manifests/base/kubeflow.org_*.yaml]
    groups: [kubeflow.org]
    license: Apache-2.0

  - name: kubeflow-notebooks
    git: https://github.com/kubeflow/notebooks
    tags: v*
    version: ^1
    paths: [components/*-controller/config/crd/bases/*.yaml]
    groups: [kubeflow.org, tensorboard.kubeflow.org]
    license: Apache-2.0

  - name: kubeflow-pipelines
    git: https://github.com/kubeflow/pipelines
    tags: "[0-9]*"
    paths:
      - manifests/kustomize/base/crds/*.yaml
      - manifests/kustomize/base/pipeline/cluster-scoped/*-crd.yaml
    groups: [kubeflow.org, pipelines.kubeflow.org]
    license: Apache-2.0

  - name: kubeflow-trainer
    git: https://github.com/kubeflow/trainer
    tags: v*
    paths: [manifests/base/crds/trainer.kubeflow.org_*.yaml]
    groups: [trainer.kubeflow.org]
    license: Apache-2.0

  - name: kubeflow-training-operator
    git: https://github.com/kubeflow/trainer
    tags: v*
    version: ^1
    paths: [manifests/base/crds/kubeflow.org_*.yaml]
    groups: [kubeflow.org]
    license: Apache-2.0

  - name: kubeflow-workspaces
    git: https://github.com/kubeflow/notebooks
    tags: v*
    version: ">=2.0.0-0"
    paths: [workspaces/controller/manifests/kustomize/base/crd/kubeflow.org_*.yaml]
    groups: [kubeflow.org]
    license: Apache-2.0

  - name: kuberay
    git: https://github.com/ray-project/kuberay
    tags: v*
    paths: [ray-operator/config/crd/bases/*.yaml]
    groups: [ray.io]
    license: Apache-2.0

  - name: kubescape
    git: https://github.com/kubescape/helm-charts
    tags: "kubescape-operator-[0-9]*"
    paths: [charts/kubescape-operator]
    groups: [hostdata.kubescape.cloud, kubescape.io]
    license: Apache-2.0

  - name: kubevela
    git: https://github.com/kubevela/kubevela
    tags: v*
    paths: [charts/vela-core/crds/*.yaml]
    groups: [config.oam.dev, core.oam.dev, cue.oam.dev]
    history: [1.0.7, 1.1.13, 1.5.11, 1.7.7, 1.8.2]
    license: Apache-2.0

  - name: kubevirt
    git: https://github.com/kubevirt/kubevirt
    tags: v*
    paths: [api/openapi-spec/swagger.json]
    groups: [backup.kubevirt.io, clone.kubevirt.io, export.kubevirt.io, instancetype.kubevirt.io, kubevirt.io, migrations.kubevirt.io, pool.kubevirt.io, snapshot.kubevirt.io]
    history: [0.36.5, 0.57.1, 0.59.2, 1.2.2, 1.4.1, 1.6.6, 1.8.4, 1.9.1]
    license: Apache-2.0

  - name: kubevirt-cdi
    git: https://github.com/kubevirt/containerized-data-importer
    tags: v*
    paths: [api/openapi-spec/swagger.json]
    groups: [cdi.kubevirt.io, upload.cdi.kubevirt.io]
    license: Apache-2.0

  - name: kubewarden
    git: https://github.com/kubewarden/adm-controller
    tags: v*
    paths: [charts/admission-controller/templates/crds/policies.kubewarden.io_*.yaml]
    groups: [policies.kubewarden.io]
    overrides:
      - version: "<1.36"
        paths: [config/crd/bases/*.yaml]
      - version: "<1.37"
        paths: [charts/kubewarden-crds/templates/crds/policies.kubewarden.io_*.yaml]
    license: Apache-2.0

  - name: kueue
    git: https://github.com/kubernetes-sigs/kueue
    tags: v*
    paths: [config/components/crd/bases/*.yaml]
    groups: [kueue.x-k8s.io]
    history: [0.2.1, 0.8.4, 0.12.10, 0.13.10, 0.19.16]
    overrides:
      - version: "<0.2"
        paths: [config/crd/bases/*.yaml]
    license: Apache-2.0

  - name: kuma
    git: https://github.com/kumahq/kuma
    tags: v*
    paths: [deployments/charts/kuma/crds/*.yaml]
    groups: [kuma.io]
    license: Apache-2.0

  - name: kwok
    git: https://github.com/kubernetes-sigs/kwok
    tags: v*
    paths: [kustomize/crd/bases/*.yaml]
    groups: [kwok.x-k8s.io]
    license: Apache-2.0

  - name: kyverno
    git: https://github.com/kyverno/kyverno
    tags: v*
    paths: [config/crds/*/*.yaml]
    groups: [kyverno.io, policies.kyverno.io, reports.kyverno.io, wgpolicyk8s.io]
    history: [1.2.1, 1.6.10, 1.7.5, 1.9.5, 1.11.5, 1.12.7, 1.15.20]
    overrides:
      - version: "<1.6"
        paths: [definitions/crds/*.yaml]
      - version: "<1.12"
        paths: [config/crds/*.yaml]
    license: Apache-2.0

  - name: limitador-operator
    git: https://github.com/Kuadrant/limitador-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [limitador.kuadrant.io]
    license: Apache-2.0

  - name: linkerd
    git: https://github.com/linkerd/linkerd2
    tags: edge-*
    paths:
      - charts/linkerd-crds
      - multicluster/charts/linkerd-multicluster
    groups: ["*linkerd.io"]
    license: Apache-2.0

  - name: litmus
    git: https://github.com/litmuschaos/chaos-operator
    tags: "[0-9]*"
    paths: [deploy/chaos_crds.yaml]
    groups: [litmuschaos.io]
    license: Apache-2.0

  - name: logging-operator
    git: https://github.com/kube-logging/logging-operator
    tags: "[0-9]*"
    paths: [config/crd/bases/*.yaml]
    groups: [logging-extensions.banzaicloud.io, logging.banzaicloud.io]
    history: [5.4.0]
    license: Apache-2.0

  - name: loki-operator
    git: https://github.com/grafana/loki
    tags: operator/v*
    paths: [operator/config/crd/bases/loki.grafana.com_*.yaml]
    groups: [loki.grafana.com]
    license: AGPL-3.0

  - name: longhorn
    git: https://github.com/longhorn/longhorn
    tags: v*
    paths: [deploy/longhorn.yaml]
    groups: [longhorn.io]
    history: [1.8.2]
    license: Apache-2.0

  - name: lws
    git: https://github.com/kubernetes-sigs/lws
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [disaggregatedset.x-k8s.io, leaderworkerset.x-k8s.io]
    license: Apache-2.0

  - name: mariadb-operator
    git: https://github.com/mariadb-operator/mariadb-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [k8s.mariadb.com]
    license: MIT

  - name: mattermost-operator
    git: https://github.com/mattermost/mattermost-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [installation.mattermost.com, mattermost.com]
    license: Apache-2.0

  - name: mcs-api
    git: https://github.com/kubernetes-sigs/mcs-api
    tags: v*
    paths: [config/crd/*.yaml]
    groups: [multicluster.x-k8s.io]
    license: Apache-2.0

  - name: metacontroller
    git: https://github.com/metacontroller/metacontroller
    tags: v*
    paths: [deploy/helm/metacontroller/crds/*.yaml]
    groups: [metacontroller.k8s.io]
    license: Apache-2.0

  - name: metal3-baremetal-operator
    git: https://github.com/metal3-io/baremetal-operator
    tags: v*
    paths: [config/base/crds/bases/*.yaml]
    groups: [metal3.io]
    license: Apache-2.0

  - name: metallb
    git: https://github.com/metallb/metallb
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [metallb.io]
    history: [0.13.12]
    license: Apache-2.0

  - name: metallb-frr-k8s
    git: https://github.com/metallb/frr-k8s
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [frrk8s.metallb.io]
    license: Apache-2.0

  - name: microcks-operator
    git: https://github.com/microcks/microcks-operator
    tags: "[0-9]*"
    paths: [deploy/crd/*.yml]
    groups: [microcks.io]
    license: Apache-2.0

  - name: minio-operator
    git: https://github.com/minio/operator
    tags: v*
    paths: [resources/base/crds/*min.io_*.yaml]
    groups: [job.min.io, minio.min.io, sts.min.io]
    history: [4.5.8, 6.0.4]
    license: AGPL-3.0

  - name: miroir
    git: https://github.com/home-operations/miroir
    tags: "[0-9]*"
    paths: [config/crd/bases/*.yaml]
    groups: [miroir.home-operations.com]
    license: AGPL-3.0

  - name: mittwald-secret-generator
    git: https://github.com/mittwald/kubernetes-secret-generator
    tags: v*
    paths: [deploy/crds/*_crd.yaml]
    groups: [secretgenerator.mittwald.de]
    license: Apache-2.0

  - name: mongodb-atlas-operator
    helm: https://mongodb.github.io/helm-charts
    chart: mongodb-atlas-operator-crds
    groups: [atlas.generated.mongodb.com, atlas.mongodb.com]
    license: Apache-2.0

  - name: mongodb-kubernetes
    git: https://github.com/mongodb/mongodb-kubernetes
    tags: "[0-9]*"
    paths: [config/crd/bases/*.yaml]
    groups: [ai.mongodb.com, mongodb.com, mongodbcommunity.mongodb.com]
    license: Apache-2.0 OR LicenseRef-MongoDB-Customer-Agreement

  - name: multus
    git: https://github.com/k8snetworkplumbingwg/multus-cni
    tags: v*
    paths: [deployments/multus-daemonset.yml]
    groups: [k8s.cni.cncf.io]
    license: Apache-2.0

  - name: mysql-operator
    git: https://github.com/mysql/mysql-operator
    ref: trunk
    paths: [deploy/deploy-crds.yaml]
    groups: [mysql.oracle.com]
    license: UPL-1.0

  - name: nats-nack
    git: https://github.com/nats-io/nack
    tags: v*
    paths: [deploy/crds.yml]
    groups: [jetstream.nats.io]
    license: Apache-2.0

  - name: nauth
    git: https://github.com/WirelessCar/nauth
    tags: v*
    paths: [charts/nauth-crds/crds/*.yaml]
    groups: [nauth.io]
    license: Apache-2.0

  - name: netbird-operator
    git: https://github.com/netbirdio/kubernetes-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [netbird.io]
    license: BSD-3-Clause

  - name: network-policy-api
    git: https://github.com/kubernetes-sigs/network-policy-api
    tags: v*
    paths: [config/crd/standard/policy.networking.k8s.io_*.yaml]
    groups: [policy.networking.k8s.io]
    history: [0.1.8]
    license: Apache-2.0

  - name: nginx-gateway-fabric
    git: https://github.com/nginx/nginx-gateway-fabric
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [gateway.nginx.org]
    history: [1.6.2, 2.2.2]
    overrides:
      - version: "<1.3"
        paths: [deploy/manifests/crds/*.yaml]
    license: Apache-2.0

  - name: nginx-ingress
    git: https://github.com/nginx/kubernetes-ingress
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [appprotect.f5.com, appprotectdos.f5.com, externaldns.nginx.org, k8s.nginx.org]
    history: [3.7.2]
    overrides:
      - version: "<3.4"
        paths: [deployments/common/crds/*.yaml]
    license: Apache-2.0

  - name: nmstate
    git: https://github.com/nmstate/kubernetes-nmstate
    tags: v*
    paths: [deploy/crds/nmstate.io_*.yaml]
    groups: [nmstate.io]
    license: Apache-2.0

  - name: node-feature-discovery
    git: https://github.com/kubernetes-sigs/node-feature-discovery
    tags: v*
    paths: [deployment/base/nfd-crds/nfd-api-crds.yaml]
    groups: [nfd.k8s-sigs.io]
    license: Apache-2.0

  - name: node-readiness-controller
    git: https://github.com/kubernetes-sigs/node-readiness-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [readiness.node.x-k8s.io]
    license: Apache-2.0

  - name: nvidia-gpu-operator
    git: https://github.com/NVIDIA/gpu-operator
    tags: v*
    paths:
      - config/crd/bases/*.yaml
      - deployments/gpu-operator/crds/resource.nvidia.com_*.yaml
    groups: [nvidia.com, resource.nvidia.com]
    overrides:
      - version: "<26.7"
        paths: [config/crd/bases/*.yaml]
    license: Apache-2.0

  - name: nvidia-network-operator
    git: https://github.com/Mellanox/network-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [mellanox.com]
    license: Apache-2.0

  - name: oci-native-ingress-controller
    git: https://github.com/oracle/oci-native-ingress-controller
    tags: v*
    paths: [helm/oci-native-ingress-controller/crds/*.yaml]
    groups: [ingress.oraclecloud.com]
    license: UPL-1.0

  - name: onepassword-operator
    git: https://github.com/1Password/onepassword-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [onepassword.com]
    license: MIT

  - name: open-cluster-management
    git: https://github.com/open-cluster-management-io/api
    tags: v*
    paths:
      - addon/v1beta1/*.crd.yaml
      - addon/v1alpha1/*_addontemplates.crd.yaml
      - cluster/*/*.crd.yaml
      - operator/*/*.crd.yaml
      - work/*/*.crd.yaml
    groups: [addon.open-cluster-management.io, cluster.open-cluster-management.io, operator.open-cluster-management.io, work.open-cluster-management.io]
    history: [0.8.0, 0.10.1, 0.11.0]
    overrides:
      - version: "<1.2"
        paths: ["{addon,cluster,operator,work}/*/*.crd.yaml"]
    license: Apache-2.0

  - name: open-feature-operator
    git: https://github.com/open-feature/open-feature-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [core.openfeature.dev]
    license: Apache-2.0

  - name: openebs
    helm: https://openebs.github.io/openebs
    chart: openebs
    groups: [local.openebs.io, zfs.openebs.io]
    license: Apache-2.0

  - name: openkruise
    git: https://github.com/openkruise/kruise
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [apps.kruise.io, policy.kruise.io]
    license: Apache-2.0

  - name: openkruise-game
    git: https://github.com/openkruise/kruise-game
    tags: v*
    paths: [config/crd/bases/game.kruise.io_*.yaml]
    groups: [game.kruise.io]
    license: Apache-2.0

  - name: openkruise-rollouts
    git: https://github.com/openkruise/rollouts
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [rollouts.kruise.io]
    license: Apache-2.0

  - name: openreports
    git: https://github.com/openreports/reports-api
    tags: v*
    paths: [config/crd/*.yaml]
    groups: [openreports.io]
    license: Apache-2.0

  - name: opensearch-operator
    git: https://github.com/opensearch-project/opensearch-k8s-operator
    tags: opensearch-operator-*
    paths: [opensearch-operator/config/crd/bases/opensearch*.yaml]
    groups: [opensearch.opster.io, opensearch.org]
    license: Apache-2.0

  # Each CRD comes in one variant per feature set and cluster profile; these are the default, self-managed ones.
  - name: openshift
    git: https://github.com/openshift/api
    ref: master
    paths:
      - "*/*/zz_generated.crd-manifests/*.crd.yaml"
      - "!**/*NoUpgrade.crd.yaml"
      - "!**/*-OKD.crd.yaml"
      - "!**/*-Hypershift*.crd.yaml"
      - "!example/**"
    groups: [apiextensions.openshift.io, apiserver.openshift.io, authorization.openshift.io, cloud.network.openshift.io, config.openshift.io, console.openshift.io, controlplane.operator.openshift.io, etcd.openshift.io, helm.openshift.io, imageregistry.operator.openshift.io, ingress.operator.openshift.io, insights.openshift.io, machine.openshift.io, machineconfiguration.openshift.io, monitoring.openshift.io, network.openshift.io, network.operator.openshift.io, operator.openshift.io, pki.openshift.io, quota.openshift.io, route.openshift.io, samples.operator.openshift.io, security.internal.openshift.io, security.openshift.io, sharedresource.openshift.io]
    license: Apache-2.0

  # After openshift, so that a kind that also has a CRD is taken from the CRD.
  - name: openshift-aggregated
    git: https://github.com/openshift/api
    ref: master
    paths: [openapi/openapi.json]
    groups: [apps.openshift.io, authorization.openshift.io, build.openshift.io, image.openshift.io, oauth.openshift.io, project.openshift.io, quota.openshift.io, route.openshift.io, security.openshift.io, template.openshift.io, user.openshift.io]
    license: Apache-2.0

  - name: openshift-logging
    git: https://github.com/openshift/cluster-logging-operator
    ref: master
    paths: [config/crd/bases/*.yaml]
    groups: [logging.openshift.io, observability.openshift.io]
    license: Apache-2.0

  - name: openstack-resource-controller
    git: https://github.com/k-orc/openstack-resource-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [openstack.k-orc.cloud]
    license: Apache-2.0

  - name: opentelemetry-operator
    git: https://github.com/open-telemetry/opentelemetry-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [opentelemetry.io]
    history: [0.100.1, 0.163.0]
    license: Apache-2.0

  - name: openyurt
    git: https://github.com/openyurtio/openyurt
    tags: v*
    paths:
      - charts/yurt-manager/crds/*.yaml
      - charts/yurt-iot-dock/crds/*.yaml
    groups: [apps.openyurt.io, iot.openyurt.io, network.openyurt.io, raven.openyurt.io]
    license: Apache-2.0

  - name: operator-lifecycle-manager
    git: https://github.com/operator-framework/api
    tags: v*
    paths: [crds/*.yaml]
    groups: [operators.coreos.com]
    license: Apache-2.0

  - name: otterize-intents-operator
    git: https://github.com/otterize/intents-operator
    tags: v*
    paths: [src/operator/config/crd/*.yaml]
    groups: [k8s.otterize.com]
    license: Apache-2.0

  - name: ovn-kubernetes
    git: https://github.com/ovn-kubernetes/ovn-kubernetes
    tags: v*
    paths: [helm/ovn-kubernetes/crds/*.yaml]
    groups: [k8s.ovn.org]
    license: Apache-2.0

  - name: percona-dbaas-operator
    git: https://github.com/percona/dbaas-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [dbaas.percona.com]
    license: Apache-2.0

  - name: percona-postgresql-operator
    git: https://github.com/percona/percona-postgresql-operator
    tags: v*
    paths: [config/crd/bases/*pgv2.percona.com_*.yaml]
    groups: [pg.percona.com, pgv2.percona.com, upstream.pgv2.percona.com]
    history: [1.6.0, 2.1.0]
    overrides:
      - version: "<2.0"
        paths: [installers/ansible/roles/pgo-operator/files/crds/*.yaml]
      - version: "<2.2"
        paths: [config/crd/bases/*.yaml]
    license: Apache-2.0

  - name: percona-server-mongodb-operator
    git: https://github.com/percona/percona-server-mongodb-operator
    tags: v*
    paths: [deploy/crd.yaml]
    groups: [psmdb.percona.com]
    license: Apache-2.0

  - name: percona-server-mysql-operator
    git: https://github.com/percona/percona-server-mysql-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [ps.percona.com]
    history: [0.11.0]
    license: Apache-2.0

  - name: percona-xtradb-cluster-operator
    git: https://github.com/percona/percona-xtradb-cluster-operator
    tags: v*
    paths: [deploy/crd.yaml]
    groups: [pxc.percona.com]
    history: [1.10.0, 1.11.0]
    license: Apache-2.0

  - name: perses-operator
    git: https://github.com/perses/perses-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [perses.dev]
    license: Apache-2.0

  - name: pinniped
    git: https://github.com/vmware/pinniped
    tags: v*
    paths:
      - deploy/concierge/*.pinniped.dev_*.yaml
      - deploy/supervisor/*.pinniped.dev_*.yaml
    groups: [authentication.concierge.pinniped.dev, config.concierge.pinniped.dev, config.supervisor.pinniped.dev, idp.supervisor.pinniped.dev]
    license: Apache-2.0

  - name: piraeus-operator
    git: https://github.com/piraeusdatastore/piraeus-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [piraeus.io]
    license: Apache-2.0

  - name: portworx-operator
    git: https://github.com/libopenstorage/operator
    tags: "portworx-[0-9]*"
    paths: [deploy/crds/*.yaml]
    groups: [core.libopenstorage.org]
    history: [1.3.4, 1.5.2]
    license: NOASSERTION

  - name: prometheus-operator
    git: https://github.com/prometheus-operator/prometheus-operator
    tags: v*
    releases: 3
    paths: [example/prometheus-operator-crd-full/*.yaml]
    groups: [monitoring.coreos.com]
    license: Apache-2.0

  - name: pulp-operator
    git: https://github.com/pulp/pulp-operator
    tags: "[0-9]*"
    paths: [config/crd/bases/*.yaml]
    groups: [repo-manager.pulpproject.org]
    license: GPL-2.0-or-later

  - name: pulsar-resources-operator
    git: https://github.com/streamnative/pulsar-resources-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [resource.streamnative.io]
    license: Apache-2.0

  - name: pyrra
    git: https://github.com/pyrra-dev/pyrra
    tags: v*
    paths: [examples/kubernetes/manifests/setup/pyrra-slo-CustomResourceDefinition.yaml]
    groups: [pyrra.dev]
    license: Apache-2.0

  - name: rabbitmq-cluster-operator
    git: https://github.com/rabbitmq/cluster-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [rabbitmq.com]
    license: MPL-2.0

  - name: rabbitmq-messaging-topology-operator
    git: https://github.com/rabbitmq/messaging-topology-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [rabbitmq.com]
    license: MPL-2.0

  - name: radius
    git: https://github.com/radius-project/radius
    tags: v*
    paths:
      - deploy/Chart/crds/radius/*.yaml
      - deploy/Chart/crds/ucpd/*.yaml
    groups: [radapp.io, ucp.dev]
    history: [0.60.2]
    license: Apache-2.0

  - name: rancher
    git: https://github.com/rancher/rancher
    tags: v*
    paths: [pkg/crds/yaml/generated/*.yaml]
    groups: [auditlog.cattle.io, catalog.cattle.io, management.cattle.io, operation.cattle.io, plan.cattle.io, provisioning.cattle.io, rke.cattle.io, scc.cattle.io, telemetry.cattle.io]
    license: Apache-2.0

  - name: rancher-backup
    git: https://github.com/rancher/backup-restore-operator
    tags: v*
    paths: [pkg/crds/yaml/generated/*.yaml]
    groups: [resources.cattle.io]
    license: Apache-2.0

  - name: rancher-turtles
    git: https://github.com/rancher/turtles
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [turtles-capi.cattle.io]
    license: Apache-2.0

  - name: rbac-manager
    git: https://github.com/FairwindsOps/rbac-manager
    tags: v*
    paths: [deploy/2_crd.yaml]
    groups: [rbacmanager.reactiveops.io]
    license: Apache-2.0

  - name: redis-enterprise
    git: https://github.com/RedisLabs/redis-enterprise-k8s-docs
    ref: master
    paths: [crds/*.yaml]
    groups: [app.redislabs.com]
    license: NOASSERTION

  - name: redis-operator
    git: https://github.com/OT-CONTAINER-KIT/redis-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [redis.redis.opstreelabs.in]
    history: [0.19.1]
    license: Apache-2.0

  - name: redpanda-operator
    git: https://github.com/redpanda-data/redpanda-operator
    tags: operator/v*
    paths: [operator/config/crd/bases/*.yaml]
    groups: [cluster.redpanda.com, redpanda.vectorized.io]
    license: BUSL-1.1

  - name: renovate-operator
    git: https://github.com/mogenius/renovate-operator
    tags: "[0-9]*"
    paths: [charts/renovate-operator/crd/*.yaml]
    groups: [renovate-operator.mogenius.com]
    license: MIT

  - name: restate-operator
    git: https://github.com/restatedev/restate-operator
    tags: v*
    paths: [crd/*.yaml]
    groups: [restate.dev]
    license: MIT

  - name: rook
    git: https://github.com/rook/rook
    tags: v*
    paths: [deploy/examples/crds.yaml]
    groups: [ceph.rook.io, objectbucket.io]
    overrides:
      - version: "<1.8"
        paths: [cluster/examples/kubernetes/ceph/crds.yaml]
    license: Apache-2.0

  - name: scylla-operator
    git: https://github.com/scylladb/scylla-operator
    tags: v*
    paths: [deploy/operator.yaml]
    groups: [scylla.scylladb.com]
    license: Apache-2.0

  - name: sealed-secrets
    git: https://github.com/bitnami-labs/sealed-secrets
    tags: v*
    paths: [helm/sealed-secrets/crds/*.yaml]
    groups: [bitnami.com]
    license: Apache-2.0

  - name: seaweedfs-operator
    git: https://github.com/seaweedfs/seaweedfs-operator
    tags: "[0-9]*"
    paths: [config/crd/bases/*.yaml]
    groups: [seaweed.seaweedfs.com]
    license: Apache-2.0

  - name: secrets-store-csi-driver
    git: https://github.com/kubernetes-sigs/secrets-store-csi-driver
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [secrets-store.csi.x-k8s.io]
    license: Apache-2.0

  - name: security-profiles-operator
    git: https://github.com/kubernetes-sigs/security-profiles-operator
    tags: v*
    paths: [deploy/base-crds/crds/*.yaml]
    groups: [security-profiles-operator.x-k8s.io]
    history: [1.0.1]
    overrides:
      - version: "<0.5"
        paths: [deploy/base/crds/*.yaml]
    license: Apache-2.0

  - name: seldon-core
    git: https://github.com/SeldonIO/seldon-core
    tags: operator/v*
    paths: [operator/config/crd/bases/*.yaml]
    groups: [mlops.seldon.io]
    license: BUSL-1.1

  - name: shipwright
    git: https://github.com/shipwright-io/build
    tags: v*
    paths: [deploy/crds/*.yaml]
    groups: [shipwright.io]
    license: Apache-2.0

  - name: sigstore-policy-controller
    git: https://github.com/sigstore/policy-controller
    tags: v*
    paths: [config/300-*.yaml]
    groups: [policy.sigstore.dev]
    license: Apache-2.0

  - name: silence-operator
    git: https://github.com/giantswarm/silence-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [monitoring.giantswarm.io, observability.giantswarm.io]
    license: Apache-2.0

  - name: skupper
    git: https://github.com/skupperproject/skupper
    tags: "[0-9]*"
    paths: [config/crd/bases/*.yaml]
    groups: [skupper.io]
    license: Apache-2.0

  - name: sloth
    git: https://github.com/slok/sloth
    tags: v*
    paths: [pkg/kubernetes/gen/crd/*.yaml]
    groups: [sloth.slok.dev]
    license: Apache-2.0

  - name: snapscheduler
    git: https://github.com/backube/snapscheduler
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [snapscheduler.backube]
    license: AGPL-3.0

  - name: sops-secrets-operator
    git: https://github.com/isindir/sops-secrets-operator
    tags: "[0-9]*"
    paths: [config/crd/bases/*.yaml]
    groups: [isindir.github.com]
    license: MPL-2.0

  - name: spark-kubernetes-operator
    git: https://github.com/apache/spark-kubernetes-operator
    tags: "[0-9]*"
    paths: [build-tools/helm/spark-kubernetes-operator/crds/*.yaml]
    groups: [spark.apache.org]
    license: Apache-2.0

  - name: spark-operator
    git: https://github.com/kubeflow/spark-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [sparkoperator.k8s.io]
    license: Apache-2.0

  - name: spicedb-operator
    git: https://github.com/authzed/spicedb-operator
    tags: v*
    paths: [config/crds/authzed.com_*.yaml]
    groups: [authzed.com]
    license: Apache-2.0

  - name: spiderpool
    git: https://github.com/spidernet-io/spiderpool
    tags: v*
    paths: [charts/spiderpool/crds/spiderpool.spidernet.io_*.yaml]
    groups: [spiderpool.spidernet.io]
    license: Apache-2.0

  - name: spire-controller-manager
    git: https://github.com/spiffe/spire-controller-manager
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [spire.spiffe.io]
    license: Apache-2.0

  - name: spotahome-redis-operator
    git: https://github.com/spotahome/redis-operator
    tags: v*
    paths: [manifests/databases.spotahome.com_*.yaml]
    groups: [databases.spotahome.com]
    license: Apache-2.0

  - name: step-issuer
    git: https://github.com/smallstep/step-issuer
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [certmanager.step.sm]
    license: Apache-2.0

  - name: strimzi
    git: https://github.com/strimzi/strimzi-kafka-operator
    tags: "[0-9]*"
    paths: [install/cluster-operator/*-Crd-*.yaml]
    groups: [core.strimzi.io, kafka.strimzi.io]
    history: [0.22.1, 0.24.0, 0.45.2, 0.51.0]
    license: Apache-2.0

  - name: stunner
    git: https://github.com/l7mp/stunner-gateway-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [stunner.l7mp.io]
    history: [1.2.1]
    license: Apache-2.0

  - name: submariner-operator
    git: https://github.com/submariner-io/submariner-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [submariner.io]
    license: Apache-2.0

  - name: sveltos-addon-controller
    git: https://github.com/projectsveltos/addon-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [config.projectsveltos.io]
    history: [0.48.1]
    license: Apache-2.0

  - name: sveltos-event-manager
    git: https://github.com/projectsveltos/event-manager
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [lib.projectsveltos.io]
    history: [0.20.0, 0.48.1]
    license: Apache-2.0

  - name: sveltos-libsveltos
    git: https://github.com/projectsveltos/libsveltos
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [lib.projectsveltos.io]
    history: [0.11.0, 0.21.1, 0.48.1]
    license: Apache-2.0

  - name: system-upgrade-controller
    git: https://github.com/rancher/system-upgrade-controller
    tags: v*
    paths: [pkg/crds/yaml/generated/*.yaml]
    groups: [upgrade.cattle.io]
    license: Apache-2.0

  - name: tailscale
    git: https://github.com/tailscale/tailscale
    tags: v*
    paths: [cmd/k8s-operator/deploy/crds/*.yaml]
    groups: [tailscale.com]
    license: BSD-3-Clause

  - name: talos
    git: https://github.com/siderolabs/talos
    tags: v*
    paths: [internal/app/machined/pkg/controllers/k8s/internal/k8stemplates/testdata/talos-service-account-crd.yaml]
    groups: [talos.dev]
    license: MPL-2.0

  - name: tekton-operator
    git: https://github.com/tektoncd/operator
    tags: v*
    paths: [config/base/generated-crds/*.yaml]
    groups: [operator.tekton.dev]
    license: Apache-2.0

  - name: tekton-pipeline
    git: https://github.com/tektoncd/pipeline
    tags: v*
    paths: [config/300-crds/*.yaml]
    groups: [resolution.tekton.dev, tekton.dev]
    history: [0.36.1, 0.37.5, 0.45.0, 0.46.0, 0.70.0]
    overrides:
      - version: "<0.58"
        paths: [config/300-*.yaml]
    license: Apache-2.0

  - name: tekton-triggers
    git: https://github.com/tektoncd/triggers
    tags: v*
    paths: [config/300-*.yaml]
    groups: [triggers.tekton.dev]
    license: Apache-2.0

  - name: telemetry-controller
    git: https://github.com/kube-logging/telemetry-controller
    tags: "[0-9]*"
    paths: [config/crd/bases/*.yaml]
    groups: [telemetry.kube-logging.dev]
    license: Apache-2.0

  - name: teleport
    git: https://github.com/gravitational/teleport
    tags: v*
    paths: [integrations/operator/config/crd/bases/*.yaml]
    groups: [resources.teleport.dev]
    license: AGPL-3.0

  - name: tempo-operator
    git: https://github.com/grafana/tempo-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [tempo.grafana.com]
    license: AGPL-3.0

  - name: temporal-operator
    git: https://github.com/alexandrevilain/temporal-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [temporal.io]
    history: [0.17.0]
    license: Apache-2.0

  - name: temporal-worker-controller
    git: https://github.com/temporalio/temporal-worker-controller
    tags: v*
    paths: [helm/temporal-worker-controller-crds/templates/*.yaml]
    groups: [temporal.io]
    overrides:
      - version: "<1.1"
        paths: [helm/temporal-worker-controller/templates/crds/*.yaml]
      - version: "<1.4"
        paths: [helm/temporal-worker-controller/crds/*.yaml]
    license: MIT

  - name: testkube
    git: https://github.com/kubeshop/testkube
    tags: "[0-9]*"
    paths: [k8s/crd/*.yaml]
    groups: [ai.testkube.io, executor.testkube.io, insights.testkube.io, qualitygates.testkube.io, tests.testkube.io, testworkflows.testkube.io]
    history: [2.11.2]
    license: MIT AND LicenseRef-Testkube-Community-License

  - name: tetragon
    git: https://github.com/cilium/tetragon
    tags: v*
    paths: [pkg/k8s/apis/cilium.io/client/crds/v1alpha1/*.yaml]
    groups: [cilium.io]
    license: Apache-2.0

  - name: tidb-operator
    git: https://github.com/pingcap/tidb-operator
    tags: v*
    paths: [manifests/crd/*.yaml]
    groups: [br.pingcap.com, core.pingcap.com]
    license: Apache-2.0

  - name: tidb-operator-v1
    git: https://github.com/pingcap/tidb-operator
    tags: v*
    version: ^1
    paths:
      - manifests/crd/v1/*.yaml
      - manifests/crd/federation/v1/*.yaml
    groups: [federation.pingcap.com, pingcap.com]
    history: [1.5.5]
    overrides:
      - version: "<1.3"
        paths: [manifests/crd.yaml]
      - version: "<1.5"
        paths: [manifests/crd/v1/*.yaml]
    license: Apache-2.0

  - name: tigera-operator
    git: https://github.com/tigera/operator
    tags: v*
    paths: [pkg/imports/crds/operator/*.yaml]
    groups: [operator.tigera.io]
    overrides:
      - version: "<1.23"
        paths: [config/crd/bases/*.yaml]
      - version: "<1.42"
        paths: [pkg/crds/operator/*.yaml]
    license: Apache-2.0

  - name: tinkerbell
    git: https://github.com/tinkerbell/tinkerbell
    tags: v*
    paths: [crd/bases/v1alpha1/*.yaml]
    groups: [bmc.tinkerbell.org, tinkerbell.org]
    license: Apache-2.0

  - name: tofu-controller
    git: https://github.com/flux-iac/tofu-controller
    tags: v*
    paths: [config/crd/bases/infra.contrib.fluxcd.io_*.yaml]
    groups: [infra.contrib.fluxcd.io]
    history: [0.16.6]
    license: Apache-2.0

  - name: traefik
    git: https://github.com/traefik/traefik
    tags: v*
    paths: [docs/content/reference/dynamic-configuration/kubernetes-crd-definition-v1.yml]
    groups: [traefik.io]
    license: MIT

  - name: traefik-hub
    git: https://github.com/traefik/traefik-helm-chart
    tags: v*
    paths: [traefik/crds/hub.traefik.io_*.yaml]
    groups: [hub.traefik.io]
    license: Apache-2.0

  - name: traefik-v2
    git: https://github.com/traefik/traefik
    tags: v*
    version: ^2
    paths: [docs/content/reference/dynamic-configuration/kubernetes-crd-definition-v1.yml]
    groups: [traefik.containo.us]
    overrides:
      - version: "<2.7"
        paths: [docs/content/reference/dynamic-configuration/traefik.containo.us_*.yaml]
    license: MIT

  - name: trident
    git: https://github.com/NetApp/trident
    tags: v*
    paths: [helm/trident-operator/crds/*.yaml]
    groups: [trident.netapp.io]
    license: Apache-2.0

  - name: trivy-operator
    git: https://github.com/aquasecurity/trivy-operator
    tags: v*
    paths: [deploy/helm/crds/*.yaml]
    groups: [aquasecurity.github.io]
    license: Apache-2.0

  - name: trust-manager
    git: https://github.com/cert-manager/trust-manager
    tags: v*
    paths: [deploy/crds/*.yaml]
    groups: [trust-manager.io, trust.cert-manager.io]
    license: Apache-2.0

  - name: tuppr
    git: https://github.com/home-operations/tuppr
    tags: "[0-9]*"
    paths: [config/crd/bases/*.yaml]
    groups: [tuppr.home-operations.com]
    license: AGPL-3.0

  - name: twingate
    git: https://github.com/Twingate/kubernetes-operator
    tags: v*
    paths: [deploy/twingate-operator/crds/*.yaml]
    groups: [twingate.com]
    license: Apache-2.0

  - name: uds-core
    git: https://github.com/defenseunicorns/uds-core
    tags: v*
    paths: [src/pepr/uds-cluster-crds/templates/*.yaml]
    groups: [uds.dev]
    license: AGPL-3.0

  - name: valkey-operator
    git: https://github.com/valkey-io/valkey-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [valkey.io]
    license: Apache-2.0

  - name: vault-config-operator
    git: https://github.com/redhat-cop/vault-config-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [redhatcop.redhat.io]
    license: Apache-2.0

  - name: vault-secrets-operator
    git: https://github.com/hashicorp/vault-secrets-operator
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [secrets.hashicorp.com]
    history: [1.5.1]
    license: BUSL-1.1

  - name: velero
    git: https://github.com/vmware-tanzu/velero
    tags: v*
    paths: [config/crd/*/bases/*.yaml]
    groups: [velero.io]
    history: [1.9.7]
    license: Apache-2.0

  - name: vertical-pod-autoscaler
    git: https://github.com/kubernetes/autoscaler
    tags: "vertical-pod-autoscaler-[0-9]*"
    paths: [vertical-pod-autoscaler/deploy/vpa-v1-crd-gen.yaml]
    groups: [autoscaling.k8s.io]
    history: [0.9.2, 1.2.2]
    overrides:
      - version: "<0.10"
        paths:
          - vertical-pod-autoscaler/deploy/vpa-beta-crd.yaml
          - vertical-pod-autoscaler/deploy/vpa-v1-crd.yaml
    license: Apache-2.0

  - name: victoriametrics-operator
    git: https://github.com/VictoriaMetrics/operator
    tags: v*
    paths: [config/crd/overlay/crd.descriptionless.yaml]
    groups: [operator.victoriametrics.com]
    overrides:
      - version: "<0.46"
        paths: [config/crd/bases/*.yaml]
      - version: "<0.68"
        paths: [config/crd/overlay/crd.yaml]
    license: Apache-2.0

  - name: vitess-operator
    git: https://github.com/planetscale/vitess-operator
    tags: v*
    paths: [deploy/crds/*.yaml]
    groups: [planetscale.com]
    license: Apache-2.0

  - name: volcano
    git: https://github.com/volcano-sh/volcano
    tags: v*
    paths: [config/crd/*/bases/*.yaml]
    groups: [batch.volcano.sh, bus.volcano.sh, config.volcano.sh, flow.volcano.sh, nodeinfo.volcano.sh, scheduling.volcano.sh, shard.volcano.sh, topology.volcano.sh]
    license: Apache-2.0

  - name: volsync
    git: https://github.com/backube/volsync
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [volsync.backube]
    license: AGPL-3.0

  - name: weave-templates-controller
    git: https://github.com/weaveworks/templates-controller
    tags: v*
    paths: [config/crd/bases/*.yaml]
    groups: [capi.weave.works, templates.weave.works]
    license: NOASSERTION

  - name: zalando-postgres-operator
    git: https://github.com/zalando/postgres-operator
    tags: v*
    paths: [charts/postgres-operator/crds/*.yaml]
    groups: [acid.zalan.do]
    license: MIT
