import "vela/config"

"read-config": {
	type:        "workflow-step"
	description: "Gives the properties of a config as output.config."
}

template: {
	parameter: {
		// +usage=Name of the config
		name: string
		// +usage=Namespace; by default the app's
		namespace: *context.namespace | string
	}

	output: config.#ReadConfig & {$params: parameter}
}
