import (
	"keelson/patching"
	"keelson/shapes"
)

"container-image": {
	type:        "trait"
	description: "Changes the image of containers."
	attributes: {
		appliesToWorkloads: ["deployments.apps", "statefulsets.apps", "daemonsets.apps", "jobs.batch", "cronjobs.batch"]
		podDisruptive: true
	}
}

template: {
	#Change: {
		patching.Target

		// +usage=Image to run
		image: string
		// +usage=When to pull the image
		imagePullPolicy?: shapes.PullPolicy
	}

	parameter: close({
		#Change

		// +usage=Changes to several containers, in place of the other properties
		containers?: [...#Change]
	})

	let changes = patching.Changes & {ctx: context, params: parameter, schema: #Change}

	errs: changes.errs

	patch: (patching.Pod & {
		workload: context.output
		podSpec: {
			// +patchKey=name
			containers: [for match in changes.matches {
				name: match.current.name
				// +patchStrategy=retainKeys
				image: match.change.image
				if match.change.imagePullPolicy != _|_ {
					// +patchStrategy=retainKeys
					imagePullPolicy: match.change.imagePullPolicy
				}
			}]
		}
	}).out
}
