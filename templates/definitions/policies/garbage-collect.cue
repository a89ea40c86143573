import "keelson/rules"

"garbage-collect": {
	type:        "policy"
	description: "Says when objects are deleted."
}

template: {
	parameter: rules.Parameters & {
		rules?: [...{
			// +usage=Delete the objects when they leave the sources, with down, or never
			strategy: *"onAppUpdate" | "onAppDelete" | "never"
			// +usage=With orphan, the objects are let go of instead of deleted
			propagation?: "orphan" | "cascading"
		}]
		// +usage=Keep the objects that leave the sources until down
		keepLegacyResource: *false | bool
		// +usage=Prune after a failed run too
		continueOnFailure: *false | bool
		// +usage=Has no effect: deletion always reverses the order of applying
		order?: "dependency"
		// +usage=Number of revisions to keep besides the latest
		applicationRevisionLimit?: int & >=0
	}
}
