import "vela/kube"

export2config: {
	type:        "workflow-step"
	description: "Applies a ConfigMap."
}

template: {
	parameter: {
		// +usage=Name of the ConfigMap
		configName: string
		// +usage=Its entries
		data: [string]: string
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
				kind:       "ConfigMap"
				metadata: {name: parameter.configName, namespace: parameter.namespace}
				data: parameter.data
			}
		}
	}
}
