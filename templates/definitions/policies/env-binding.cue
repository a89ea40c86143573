"env-binding": {
	type:        "policy"
	description: "Names places, each with its own changes to the components, for deploy2env steps."
}

template: {
	parameter: {
		// +usage=Without a workflow, each of these is deployed
		envs: [...{
			// +usage=Name of the env
			name: string
			// +usage=Where the components go; by default to the app's own place
			placement?: {
				// +usage=The cluster
				clusterSelector?: {
					// +usage=Kubeconfig context; local is the cluster that the command talks to
					name: *"local" | string
				}
				// +usage=The namespace, which replaces that of every object
				namespaceSelector?: {
					// +usage=Its name
					name: string
				}
			}
			// +usage=What differs in this env
			patch?: {
				// +usage=Changes, as in an override policy
				components?: [...{...}]
			}
			// +usage=What this env has; by default every component
			selector?: {
				// +usage=Names of the only components to keep
				components?: [...string]
			}
		}]
	}
}
