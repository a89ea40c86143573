"depends-on-app": {
	type:        "workflow-step"
	description: "Waits until another app is running."
}

template: {
	parameter: {
		// +usage=Name of that app
		name: string
		// +usage=Its namespace
		namespace: string
	}
}
