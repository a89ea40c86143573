// Operations on objects. One that names no namespace is in `default`.

// Applies an object. Returns the live `value`.
#Apply: {
	#provider: "kube"
	#do:       "apply"
	$params: {
		cluster: *"" | string
		value: {...}
		patch?: {...}
		...
	}
	...
}

// Returns the live `value`, or `err` if there is none.
#Read: {
	#provider: "kube"
	#do:       "read"
	$params: {
		cluster: *"" | string
		value: {...}
		...
	}
	...
}

// Returns `values.items`.
#List: {
	#provider: "kube"
	#do:       "list"
	$params: {
		cluster: *"" | string
		resource: {apiVersion: string, kind: string}
		filter?: {
			namespace?: string
			matchingLabels?: [string]: string
		}
		...
	}
	...
}

// Deletes the object, or those of its kind that have the labels of the filter.
#Delete: {
	#provider: "kube"
	#do:       "delete"
	$params: {
		cluster: *"" | string
		value: {...}
		filter?: {
			namespace?: string
			matchingLabels?: [string]: string
		}
		...
	}
	...
}
