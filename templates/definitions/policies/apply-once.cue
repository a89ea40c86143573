import "keelson/rules"

"apply-once": {
	type:        "policy"
	description: "Lets objects keep what others have changed in them."
}

template: {
	parameter: rules.Parameters & {
		// +usage=Turns the policy on; with no rules, all drift stays until an object's source changes
		enable: *false | bool
		rules?: [...{
			// +usage=What keeps its live value, and when
			strategy: {
				// +usage=Paths such as spec.replicas, or * for all
				path!: [...string]
				// +usage=onUpdate is when the source has changed, and onStateKeep when it has not
				affect: *"always" | "onUpdate" | "onStateKeep"
			}
		}]
	}
}
