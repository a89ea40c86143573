import "vela/kube"

"clean-jobs": {
	type:        "workflow-step"
	description: "Deletes Jobs of the app, with their Pods."
}

template: {
	parameter: {
		// +usage=Labels of the Jobs; by default workflow.oam.dev/name with the app's name
		labelselector?: [string]: string
		// +usage=Namespace; by default the app's
		namespace: *context.namespace | string
	}

	clean: kube.#Delete & {
		$params: {
			value: {apiVersion: "batch/v1", kind: "Job"}
			filter: {
				namespace: parameter.namespace
				matchingLabels: [if parameter.labelselector != _|_ {parameter.labelselector}, {"workflow.oam.dev/name": context.name}][0]
			}
		}
	}
}
