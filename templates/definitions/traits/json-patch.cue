"json-patch": {
	type:        "trait"
	description: "Patches the workload with JSON Patch operations (RFC 6902)."
	attributes: {
		appliesToWorkloads: ["*"]
		podDisruptive: true
	}
}

template: {
	parameter: {
		// +usage=Operations, applied in order
		operations: [...{
			// +usage=What to do
			op: "add" | "remove" | "replace" | "move" | "copy" | "test"
			// +usage=JSON pointer to the place, such as /spec/replicas
			path: string
			// +usage=Value to add, to replace with or to test for
			value?: _
			// +usage=JSON pointer to the value to move or copy
			from?: string
		}]
	}

	// +patchStrategy=jsonPatch
	patch: {operations: parameter.operations}
}
