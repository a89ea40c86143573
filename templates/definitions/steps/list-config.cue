import "vela/config"

"list-config": {
	type:        "workflow-step"
	description: "Gives the configs of one template as output.configs."
}

template: {
	parameter: {
		// +usage=Name of the config template
		template: string
		// +usage=Namespace; by default the app's
		namespace: *context.namespace | string
	}

	output: config.#ListConfig & {$params: parameter}
}
