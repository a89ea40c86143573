// Operations on configs, which are Secrets in the layout that KubeVela gives them.

// Applies a config.
#CreateConfig: {
	#provider: "config"
	#do:       "create"
	$params: {
		name:      string
		namespace: string
		template?: string
		config: {...}
		...
	}
	...
}

// Returns `config`.
#ReadConfig: {
	#provider: "config"
	#do:       "read"
	$params: {
		name:      string
		namespace: string
		...
	}
	...
}

// Returns `configs`, each with `name`, `alias`, `description` and `config`.
#ListConfig: {
	#provider: "config"
	#do:       "list"
	$params: {
		template:  string
		namespace: string
		...
	}
	...
}

// Deletes a config.
#DeleteConfig: {
	#provider: "config"
	#do:       "delete"
	$params: {
		name:      string
		namespace: string
		...
	}
	...
}
