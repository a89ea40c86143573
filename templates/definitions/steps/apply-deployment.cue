import (
	"vela/builtin"
	"vela/kube"
)

"apply-deployment": {
	type:        "workflow-step"
	description: "Applies a Deployment that is named after the step, and waits until it is ready."
}

template: {
	parameter: {
		// +usage=Image to run
		image: string
		// +usage=Number of Pods
		replicas: *1 | int
		// +usage=Command to run
		cmd?: [...string]
		// +usage=Kubeconfig context; by default the cluster that the command talks to
		cluster: *"" | string
	}

	let LABELS = {"workflow.oam.dev/step-name": "\(context.name)-\(context.stepName)"}

	output: kube.#Apply & {
		$params: {
			cluster: parameter.cluster
			value: {
				apiVersion: "apps/v1"
				kind:       "Deployment"
				metadata: {name: context.stepName, namespace: context.namespace}
				spec: {
					replicas: parameter.replicas
					selector: matchLabels: LABELS
					template: metadata: labels: LABELS
					template: spec: containers: [{
						name:  context.stepName
						image: parameter.image
						if parameter.cmd != _|_ {command: parameter.cmd}
					}]
				}
			}
		}
	}

	wait: builtin.#ConditionalWait & {
		let LIVE = output.$returns.value
		let READY = *LIVE.status.readyReplicas | 0
		let UPDATED = *LIVE.status.updatedReplicas | 0
		$params: {
			continue: LIVE.status.observedGeneration == LIVE.metadata.generation && READY == parameter.replicas && UPDATED == READY
			message:  "Waiting for the Deployment \(context.stepName) to be ready."
		}
	}
}
