import "vela/config"

"delete-config": {
	type:        "workflow-step"
	description: "Deletes a config that the app has created."
}

template: {
	parameter: {
		// +usage=Name of the config
		name: string
		// +usage=Namespace; by default the app's
		namespace: *context.namespace | string
	}

	delete: config.#DeleteConfig & {$params: parameter}
}
