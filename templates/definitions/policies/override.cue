override: {
	type:        "policy"
	description: "Changes, adds or leaves out components for a deploy step."
}

template: {
	parameter: {
		// +usage=Changes, in order
		components?: [...{
			// +usage=Whole name of the components to change, with * for any text; all of them when left out
			name?: string
			// +usage=Without a name, the type to change; with one, the type of a new or replaced component
			type?: string
			// +usage=Maps merge deeply, lists are replaced, and null removes a property
			properties?: {...}
			// +usage=Traits to change, add or remove
			traits?: [...{
				// +usage=Type of the trait
				type: string
				// +usage=Merged like those of the component
				properties?: {...}
				// +usage=Remove the trait
				disable: *false | bool
			}]
		}]
		// +usage=Names of the only components to keep
		selector?: [...string]
	}
}
