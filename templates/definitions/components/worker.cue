import (
	"keelson/health"
	"keelson/pods"
)

worker: {
	type:        "component"
	description: "A long-running process that takes no traffic: a Deployment without ports."
	attributes: {
		workload: {
			type: "deployments.apps"
			definition: {apiVersion: "apps/v1", kind: "Deployment"}
		}
		status: health.Replicas
	}
}

template: {
	parameter: {
		pods.Parameters
		pods.MountParameters
	}

	let pod = pods.Template & {ctx: context, params: parameter, takes: mounts: true}

	output: {
		apiVersion: "apps/v1"
		kind:       "Deployment"
		spec: {
			selector: matchLabels: "app.oam.dev/component": context.name
			template: pod.out
		}
	}
}
