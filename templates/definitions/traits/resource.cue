import (
	"keelson/patching"
	"keelson/shapes"
)

resource: {
	type:        "trait"
	description: "Sets the CPU and memory of the first container."
	attributes: {
		appliesToWorkloads: ["deployments.apps", "statefulsets.apps", "daemonsets.apps", "jobs.batch", "cronjobs.batch"]
		podDisruptive: true
	}
}

template: {
	_amounts: {
		// +usage=CPU, as cores or as a string such as "500m"
		cpu: *1 | number | string
		// +usage=Memory, such as "512Mi"
		memory: *"2048Mi" | shapes.Size
	}

	parameter: {
		// +usage=CPU to request and to limit to; applies only without requests and limits
		cpu?: number | string
		// +usage=Memory to request and to limit to; applies only without requests and limits
		memory?: shapes.Size
		// +usage=What the scheduler reserves, in place of the present requests
		requests?: _amounts
		// +usage=The most that the container may use, in place of the present limits
		limits?: _amounts
	}

	let explicit = parameter.requests != _|_ || parameter.limits != _|_
	let both = parameter.cpu != _|_ && parameter.memory != _|_
	let wanted = {
		for side in ["requests", "limits"] {
			if parameter[side] != _|_ {
				// +patchStrategy=retainKeys
				(side): {cpu: parameter[side].cpu, memory: parameter[side].memory}
			}
			if !explicit && both {
				// +patchStrategy=retainKeys
				(side): {cpu: parameter.cpu, memory: parameter.memory}
			}

			// One amount alone leaves the other as it is.
			if !explicit && !both for amount in ["cpu", "memory"] if parameter[amount] != _|_ {
				(side): {
					// +patchStrategy=retainKeys
					(amount): parameter[amount]
				}
			}
		}
	}

	patch: (patching.Pod & {
		workload: context.output
		podSpec: containers: [{resources: wanted}, ...]
	}).out
}
