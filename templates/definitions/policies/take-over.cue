import "keelson/rules"

"take-over": {
	type:        "policy"
	description: "Adopts objects that no app owns."
}

template: {
	parameter: rules.Parameters
}
