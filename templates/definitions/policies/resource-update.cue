import "keelson/rules"

"resource-update": {
	type:        "policy"
	description: "Says how objects are updated."
}

template: {
	parameter: rules.Parameters & {
		rules?: [...{
			// +usage=How to update the objects
			strategy?: {
				// +usage=With replace, they lose the fields that others added
				op: *"patch" | "replace"
				// +usage=Paths at which a change deletes the object and creates it again
				recreateFields?: [...string]
			}
		}]
	}
}
