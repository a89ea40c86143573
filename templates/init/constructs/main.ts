// `keelson synth` runs this as it is. For types in your editor: npm install --save-dev keelson constructs
import type { Construct } from 'constructs';
import { App, Chart } from 'keelson';
import { KubeConfigMap, KubeDeployment, KubeService } from 'keelson/k8s';

class Web extends Chart {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    const labels = { app: id };

    const settings = new KubeConfigMap(this, 'settings', { data: { GREETING: 'Hello' } });

    new KubeDeployment(this, 'deployment', {
      spec: {
        replicas: 2,
        selector: { matchLabels: labels },
        template: {
          metadata: { labels },
          spec: {
            containers: [
              {
                name: 'web',
                image: 'nginx:1.27',
                ports: [{ name: 'http', containerPort: 80 }],
                envFrom: [{ configMapRef: { name: settings.name } }],
              },
            ],
          },
        },
      },
    });

    new KubeService(this, 'service', {
      metadata: { name: id },
      spec: { selector: labels, ports: [{ name: 'http', port: 80, targetPort: 'http' }] },
    });
  }
}

const app = new App();
new Web(app, 'my-app');
app.synth();
