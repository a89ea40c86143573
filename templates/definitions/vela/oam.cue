// Operations on the components and policies of the app.

// Returns `value`: the components by name.
#Load: {
	#provider: "oam"
	#do:       "load"
	$params: {
		...
	}
	...
}

// Returns `value`: the policies by name.
#LoadPolicies: {
	#provider: "oam"
	#do:       "load-policies"
	$params: {
		...
	}
	...
}

// Returns the live `output` and `outputs`.
#ApplyComponent: {
	#provider: "oam"
	#do:       "apply-component"
	$params: {
		value: {...}
		patch?: {workload?: {...}, traits?: [string]: {...}}
		cluster:     *"" | string
		namespace:   *"" | string
		waitHealthy: *true | bool
		...
	}
	...
}

// Applies all components but these, and waits.
#ApplyRemaining: {
	#provider: "oam"
	#do:       "apply-remaining"
	$params: {
		exceptions: [...string]
		...
	}
	...
}

#ApplyApplication: #ApplyRemaining
