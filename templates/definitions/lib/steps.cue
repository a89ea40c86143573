// What the built-in workflow steps share.

import (
	"encoding/base64"
	"encoding/json"
	"vela/builtin"
	"vela/http"
	"vela/kube"
)

// Fails the step unless something holds.
#Require: {
	#provider: "keelson"
	#do:       "require"
	$params: {holds: bool, message: string}
	...
}

// Text that is written out, or kept in a Secret in the app's namespace.
#TextOrSecret: {
	// +usage=The text itself
	value: string
} | {
	// +usage=Where the text is kept
	secretRef: {
		// +usage=Name of a Secret in the app's namespace
		name: string
		// +usage=Key in that Secret
		key: string
	}
}

// Gives the `#text` of a #TextOrSecret. The search for operations passes over definitions, so the plan
// can still tell what the rest of the step does.
#Resolve: {
	#source:    _
	#namespace: string
	if #source.secretRef == _|_ {
		#text: #source.value
	}
	if #source.secretRef != _|_ {
		read: kube.#Read & {
			$params: value: {
				apiVersion: "v1"
				kind:       "Secret"
				metadata: {name: #source.secretRef.name, namespace: #namespace}
			}
		}
		check: #Require & {
			$params: {
				holds:   read.$returns.value.data[#source.secretRef.key] != _|_
				message: "There is no Secret \"\(#source.secretRef.name)\" with the key \"\(#source.secretRef.key)\"."
			}
		}
		#text: "\(base64.Decode(null, read.$returns.value.data[#source.secretRef.key]))"
	}
	...
}

// Posts JSON. A refusal is shown, but fails nothing, since a lost message is no reason to stop a release.
#Post: {
	#url:       _
	#namespace: string
	#data:      _
	let NAMESPACE = #namespace
	address: #Resolve & {#source: #url, #namespace: NAMESPACE}
	post: http.#HTTPPost & {
		$params: {url: address.#text, request: body: json.Marshal(#data)}
	}
	report: builtin.#Message & {
		let STATUS = post.$returns.statusCode
		$params: message: [if STATUS >= 400 {"The message was not delivered: the server answered \(STATUS)."}, ""][0]
	}
	...
}
