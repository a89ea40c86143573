"ref-objects": {
	type:        "component"
	description: "Copies of objects that are in a cluster, or at a URL."
	attributes: workload: type: "autodetects.core.oam.dev"
}

template: {
	parameter: {
		// +usage=The objects to copy; traits patch only the first
		objects: [...{
			// +usage=Its kind, in the singular or the plural, such as secret or deployments
			resource?: string
			// +usage=API group of the resource
			group?: string
			// +usage=With kind, in place of resource and group
			apiVersion?: string
			// +usage=With apiVersion, in place of resource and group
			kind?: string
			// +usage=Its name; by default the component's
			name?: string
			// +usage=Labels that the objects must have, in place of a name
			labelSelector?: [string]: string
			// +usage=Namespace to copy from; by default the app's
			namespace?: string
			// +usage=Kubeconfig context to copy from
			cluster?: string
		}]
		// +usage=Addresses of manifests to download
		urls: [...string]
	}

	let OBJECTS = [if context.objects != _|_ for object in context.objects {object}]

	output: {
		if len(OBJECTS) > 0 {OBJECTS[0]}
	}

	outputs: {
		for index, object in OBJECTS if index > 0 {"objects-\(index)": object}
	}
}
