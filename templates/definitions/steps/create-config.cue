import "vela/config"

"create-config": {
	type:        "workflow-step"
	description: "Stores a config in a Secret."
}

template: {
	parameter: {
		// +usage=Name of the config
		name: string
		// +usage=Its properties
		config: {...}
		// +usage=Config template, as name or namespace/name
		template?: string
		// +usage=Namespace; by default the app's
		namespace: *context.namespace | string
	}

	create: config.#CreateConfig & {$params: parameter}
}
