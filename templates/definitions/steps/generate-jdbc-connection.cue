import (
	"encoding/base64"
	"vela/kube"
)

"generate-jdbc-connection": {
	type:        "workflow-step"
	description: "Gives the variables url, username and password as env, from the Secret of a database."
}

template: {
	parameter: {
		// +usage=Name of a Secret with DB_HOST, DB_PORT, DB_NAME, DB_USER and DB_PASSWORD
		name: string
		// +usage=Its namespace
		namespace: *"default" | string
	}

	output: kube.#Read & {
		$params: value: {
			apiVersion: "v1"
			kind:       "Secret"
			metadata: {name: parameter.name, namespace: parameter.namespace}
		}
	}

	let DB = {for key, value in output.$returns.value.data {(key): "\(base64.Decode(null, value))"}}

	env: [
		{name: "url", value: "jdbc://\(DB.DB_HOST):\(DB.DB_PORT)/\(DB.DB_NAME)?characterEncoding=utf8&useSSL=false"},
		{name: "username", value: DB.DB_USER},
		{name: "password", value: DB.DB_PASSWORD},
	]
}
