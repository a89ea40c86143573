deploy2env: {
	type:        "workflow-step"
	description: "Applies the components of one env of an env-binding policy, and waits until they are healthy."
}

template: {
	parameter: {
		// +usage=Name of the env
		env: string
		// +usage=Name of the policy; by default the first env-binding
		policy?: string
	}
}
