import "keelson/rules"

"shared-resource": {
	type:        "policy"
	description: "Lets several apps list the same objects."
}

template: {
	parameter: rules.Parameters
}
