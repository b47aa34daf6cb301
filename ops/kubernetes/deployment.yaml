apiVersion: apps/v1
kind: Deployment
metadata:
  name: carom
spec:
  replicas: 3
  # A new node adopts nothing until it has held its lease for 3 s.
  minReadySeconds: 5
  strategy:
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: carom
  template:
    metadata:
      labels:
        app.kubernetes.io/name: carom
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "7700"
    spec:
      automountServiceAccountToken: false
      # Or the Service called carom would put variables of its own among the CAROM_ settings.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: carom
      containers:
        - name: carom
          image: carom
          args: [serve]
          ports:
            - name: http
              containerPort: 7700
          envFrom:
            - secretRef:
                name: carom
          env:
            - name: POD_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
            # This takes both IPv4 and IPv6. On a kernel that has no IPv6 at all, use 0.0.0.0:7700.
            - name: CAROM_LISTEN
              value: "[::]:7700"
            # A node puts the brackets round an IPv6 address itself.
            - name: CAROM_ADVERTISE
              value: http://$(POD_IP):7700
            # Narrow this to your ingress's own range.
            - name: CAROM_TRUSTED_PROXIES
              value: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16,fc00::/7
            # With no CPU limit, which would stall matches, the default is the whole host's cores.
            - name: CAROM_WORKERS
              value: "2"
            - name: CAROM_MAX_MATCHES
              value: "5000"
            - name: CAROM_LOG_FORMAT
              value: json
          resources:
            requests:
              cpu: "2"
              memory: 2Gi
            limits:
              memory: 2Gi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          # A node answers once it has migrated the database.
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 1
            failureThreshold: 600
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 5
            timeoutSeconds: 3
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 1
            failureThreshold: 2
          lifecycle:
            # SIGTERM sends players away at once, so the pod must have left the Service before it.
            preStop:
              exec:
                command: [sleep, "5"]
