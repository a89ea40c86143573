import type { Construct } from 'constructs';
import { ApiObject, App, Chart } from 'keelson';

class Storefront extends Chart {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    const labels = { app: 'storefront' };
    const container = {
      name: 'web',
      image: 'nginx:1.27',
      ports: [{ name: 'http', containerPort: 80 }],
      env: [{ name: 'API_URL', valueFrom: { configMapKeyRef: { name: 'settings', key: 'api-url' } } }],
    };

    new ApiObject(this, 'deployment', {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: { name: 'storefront' },
      spec: {
        replicas: 2,
        selector: { matchLabels: labels },
        template: { metadata: { labels }, spec: { containers: [container] } },
      },
    });

    new ApiObject(this, 'service', {
      apiVersion: 'v1',
      kind: 'Service',
      metadata: { name: 'storefront' },
      spec: { selector: labels, ports: [{ name: 'http', port: 80, targetPort: 'http' }] },
    });
  }
}

const app = new App();
new Storefront(app, 'storefront');
app.synth();
