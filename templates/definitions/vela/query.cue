// Questions about a running app.

// Returns `list`, whose items have an `endpoint`, a `ref`, a `cluster` and a `component`.
#CollectServiceEndpoints: {
	#provider: "query"
	#do:       "endpoints"
	$params: {
		app: {
			name:      string
			namespace: string
			filter?: {components?: [...string], ...}
			...
		}
		...
	}
	...
}
