import (
	"encoding/base64"
	"encoding/json"
	"vela/kube"
)

export2secret: {
	type:        "workflow-step"
	description: "Applies a Secret."
}

template: {
	parameter: {
		// +usage=Name of the Secret
		secretName: string
		// +usage=Its entries, as plain text
		data: [string]: string
		// +usage=Its type
		type?: string
		// +usage=With docker-registry, it is a pull Secret made from dockerRegistry
		kind: *"generic" | "docker-registry"
		// +usage=The login for a pull Secret
		dockerRegistry?: {
			// +usage=User name at the registry
			username: string
			// +usage=Password at the registry
			password: string
			// +usage=Address of the registry
			server: *"https://index.docker.io/v1/" | string
		}
		// +usage=Namespace; by default the app's
		namespace: *context.namespace | string
		// +usage=Kubeconfig context; by default the cluster that the command talks to
		cluster: *"" | string
	}

	apply: kube.#Apply & {
		$params: {
			cluster: parameter.cluster
			value: {
				apiVersion: "v1"
				kind:       "Secret"
				metadata: {name: parameter.secretName, namespace: parameter.namespace}
				stringData: parameter.data
				if parameter.type != _|_ {type: parameter.type}
				if parameter.kind == "docker-registry" {
					type: *"kubernetes.io/dockerconfigjson" | string
					if parameter.dockerRegistry != _|_ {
						let LOGIN = parameter.dockerRegistry
						stringData: ".dockerconfigjson": json.Marshal({
							auths: (LOGIN.server): {
								username: LOGIN.username
								password: LOGIN.password
								auth:     base64.Encode(null, "\(username):\(password)")
							}
						})
					}
				}
			}
		}
	}
}
