// Operations that steer a step. Each takes `$params` and answers in `$returns`.

// Unless `continue` is true, the step starts again after a pause.
#ConditionalWait: {
	#provider: "builtin"
	#do:       "wait"
	$params: {
		continue: *false | bool
		message?: string
		...
	}
	...
}

// Fails the step.
#Fail: {
	#provider: "builtin"
	#do:       "fail"
	$params: {
		message?: string
		...
	}
	...
}

// Ends the workflow.
#Break: {
	#provider: "builtin"
	#do:       "break"
	$params: {
		message?: string
		...
	}
	...
}

// Pauses, or with no duration waits for approval.
#Suspend: {
	#provider: "builtin"
	#do:       "suspend"
	$params: {
		duration?: string
		message?:  string
		...
	}
	...
}

// Shows a line of progress.
#Message: {
	#provider: "builtin"
	#do:       "message"
	$params: {
		message?: string
		...
	}
	...
}

// Gets or sets a value that all steps share. Returns `value`.
#DoVar: {
	#provider: "builtin"
	#do:       "var"
	$params: {
		method: *"Get" | "Put"
		path:   string
		value?: _
		...
	}
	...
}

// Only groups operations.
#Steps: {...}
