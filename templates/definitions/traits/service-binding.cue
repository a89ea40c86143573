import "keelson/patching"

"service-binding": {
	type:        "trait"
	description: "Sets environment variables from Secrets. Deprecated: use storage."
	attributes: {
		appliesToWorkloads: ["deployments.apps", "statefulsets.apps", "daemonsets.apps", "jobs.batch", "cronjobs.batch"]
		podDisruptive: true
	}
}

template: {
	#Source: {
		// +usage=Name of the Secret
		secret: string
		// +usage=Key in the Secret; the variable's name when left out
		key?: string
	}

	parameter: {
		// +usage=Where each variable comes from, by the variable's name
		envMappings: {[string]: #Source}
	}

	patch: (patching.Pod & {
		workload: context.output
		podSpec: {
			// +patchKey=name
			containers: [{
				name: context.name
				// +patchKey=name
				// +patchStrategy=retainKeys
				env: [for variable, source in parameter.envMappings {
					name: variable
					valueFrom: secretKeyRef: {name: source.secret, key: *source.key | variable}
				}]
			}]
		}
	}).out
}
