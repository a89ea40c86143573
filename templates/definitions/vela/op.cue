// The older form of the operations, whose arguments and results are fields of the operation itself.
// Each one copies its arguments into `$params`, and its results out of `$returns`.

import (
	"vela/builtin"
	"vela/config"
	"vela/email"
	"vela/http"
	"vela/kube"
	"vela/multicluster"
	"vela/oam"
	"vela/query"
	"vela/util"
)

#Steps: builtin.#Steps

#ConditionalWait: builtin.#ConditionalWait & {
	continue: *false | bool
	message:  *"" | string
	$params: {"continue": continue, "message": message}
	...
}

#WithMessage: {
	message: *"" | string
	$params: {"message": message, ...}
	...
}

#Fail:    builtin.#Fail & #WithMessage
#Break:   builtin.#Break & #WithMessage
#Message: builtin.#Message & #WithMessage

#Suspend: builtin.#Suspend & #WithMessage & {
	duration: *"" | string
	$params: {"duration": duration, ...}
	...
}

#DoVar: builtin.#DoVar & {
	method: *"Get" | "Put"
	path:   string
	value:  _
	$params: {"method": method, "path": path, ...}
	$returns?: _
	if method == "Put" {$params: {"value": value, ...}}
	if method == "Get" {value: $returns.value}
	...
}

#Apply: kube.#Apply & {
	cluster: *"" | string
	patch: {...}
	value: {
		if $returns != _|_ {$returns.merged}
		...
	}
	$params: {"cluster": cluster, "value": value, "patch": patch}
	$returns?: _
	...
}

#Read: kube.#Read & {
	cluster: *"" | string
	value: {
		if $returns.merged != _|_ {$returns.merged}
		...
	}
	err: $returns.err
	$params: {"cluster": cluster, "value": value}
	$returns?: _
	...
}

#List: kube.#List & {
	cluster: *"" | string
	resource: {...}
	filter: {...}
	list: $returns.values
	$params: {"cluster": cluster, "resource": resource, "filter": filter}
	$returns?: _
	...
}

#Delete: kube.#Delete & {
	cluster: *"" | string
	value: {...}
	filter: {...}
	$params: {"cluster": cluster, "value": value, "filter": filter}
	...
}

#HTTPDo: http.#HTTPDo & {
	method: *"GET" | string
	url:    string
	request: {...}
	tls_config: {...}
	response: $returns
	$params: {"method": method, "url": url, "request": request, "tls_config": tls_config}
	$returns?: _
	...
}

#HTTPGet: #HTTPDo & {method: "GET", ...}
#HTTPPost: #HTTPDo & {method: "POST", ...}
#HTTPPut: #HTTPDo & {method: "PUT", ...}
#HTTPDelete: #HTTPDo & {method: "DELETE", ...}

#SendEmail: email.#SendEmail & {
	from: {...}
	to: [...string]
	content: {...}
	$params: {"from": from, "to": to, "content": content}
	...
}

#ConvertString: {
	bt:  bytes
	str: "\(bt)"
	...
}

#Log: util.#Log & {
	data: *"" | _
	$params: "data": data
	...
}

#Load: oam.#Load & {
	value:     $returns.value
	$returns?: _
	...
}

#LoadPolicies: oam.#LoadPolicies & {
	value:     $returns.value
	$returns?: _
	...
}

#ApplyComponent: oam.#ApplyComponent & {
	value: {...}
	patch: {...}
	cluster:     *"" | string
	namespace:   *"" | string
	waitHealthy: *true | bool
	output:      $returns.output
	outputs:     $returns.outputs
	$params: {"value": value, "patch": patch, "cluster": cluster, "namespace": namespace, "waitHealthy": waitHealthy}
	$returns?: _
	...
}

#ApplyApplication: oam.#ApplyApplication

#ApplyRemaining: oam.#ApplyRemaining & {
	exceptions: [...string]
	$params: "exceptions": exceptions
	...
}

#Deploy: multicluster.#Deploy & {
	policies: [...string]
	inlinePolicies: [...{...}]
	parallelism: *5 | int
	$params: {"policies": policies, "inlinePolicies": inlinePolicies, "parallelism": parallelism}
	...
}

#GetPlacementsFromTopologyPolicies: multicluster.#GetPlacementsFromTopologyPolicies & {
	policies: [...string]
	placements: $returns.placements
	$params: "policies": policies
	$returns?: _
	...
}

#ListClusters: multicluster.#ListClusters & {
	outputs:   $returns.outputs
	$returns?: _
	...
}

#CreateConfig: config.#CreateConfig & {
	name:      string
	namespace: string
	template:  *"" | string
	config: {...}
	$params: {"name": name, "namespace": namespace, "template": template, "config": config}
	...
}

#ReadConfig: config.#ReadConfig & {
	name:      string
	namespace: string
	config:    $returns.config
	$params: {"name": name, "namespace": namespace}
	$returns?: _
	...
}

#ListConfig: config.#ListConfig & {
	template:  string
	namespace: string
	configs:   $returns.configs
	$params: {"template": template, "namespace": namespace}
	$returns?: _
	...
}

#DeleteConfig: config.#DeleteConfig & {
	name:      string
	namespace: string
	$params: {"name": name, "namespace": namespace}
	...
}

#CollectServiceEndpoints: query.#CollectServiceEndpoints & {
	app: {...}
	list: $returns.list
	$params: "app": app
	$returns?: _
	...
}
