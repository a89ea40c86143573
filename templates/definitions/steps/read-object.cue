import (
	"vela/builtin"
	"vela/kube"
)

"read-object": {
	type:        "workflow-step"
	description: "Waits until an object exists, and gives it as output.value."
}

template: {
	parameter: {
		// +usage=Name of the object
		name: string
		// +usage=Its API version
		apiVersion: *"core.oam.dev/v1beta1" | string
		// +usage=Its kind
		kind: *"Application" | string
		// +usage=Its namespace
		namespace: *"default" | string
		// +usage=Kubeconfig context; by default the cluster that the command talks to
		cluster: *"" | string
	}

	output: kube.#Read & {
		$params: {
			cluster: parameter.cluster
			value: {
				apiVersion: parameter.apiVersion
				kind:       parameter.kind
				metadata: {name: parameter.name, namespace: parameter.namespace}
			}
		}
	}

	wait: builtin.#ConditionalWait & {
		$params: {
			continue: output.$returns.err == _|_
			message:  "Waiting for \(parameter.namespace)/\(parameter.kind)/\(parameter.name) to exist."
		}
	}
}
