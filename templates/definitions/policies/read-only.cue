import "keelson/rules"

"read-only": {
	type:        "policy"
	description: "Marks objects that must exist, and are never written or deleted."
}

template: {
	parameter: rules.Parameters
}
