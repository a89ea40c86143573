import "vela/builtin"

"print-message-in-status": {
	type:        "workflow-step"
	description: "Shows a line of progress."
}

template: {
	parameter: {
		// +usage=The line
		message: string
	}

	show: builtin.#Message & {$params: message: parameter.message}
}
