// Health policies. Each is a program of its own, run against the live object.
package health

_replicas: """
	_live:     context.output
	_wanted:   *_live.spec.replicas | 1
	_ready:    *_live.status.readyReplicas | 0
	_updated:  *_live.status.updatedReplicas | 0
	_running:  *_live.status.replicas | 0
	_observed: *_live.status.observedGeneration | 0
	_rolledOut: _ready == _wanted && _updated == _wanted && _running == _wanted && _observed >= _live.metadata.generation

	"""

Replicas: {
	healthPolicy: _replicas + "isHealth: _rolledOut"
	customStatus: _replicas + #"message: "Ready:\(_ready)/\(_wanted)""#
}

// The same, but an annotation on the workload turns the check off.
OptionalReplicas: {
	healthPolicy: _replicas + """
		isHealth: _rolledOut || _live.metadata.annotations["app.oam.dev/disable-health-check"] != _|_
		"""
	customStatus: Replicas.customStatus
}

_nodes: """
	_live:      context.output
	_wanted:    *_live.status.desiredNumberScheduled | 0
	_ready:     *_live.status.numberReady | 0
	_updated:   *_live.status.updatedNumberScheduled | 0
	_scheduled: *_live.status.currentNumberScheduled | 0
	_observed:  *_live.status.observedGeneration | 0

	"""

Nodes: {
	healthPolicy: _nodes + """
		isHealth: _ready == _wanted && _updated == _wanted && _scheduled == _wanted && _observed >= _live.metadata.generation
		"""
	customStatus: _nodes + #"message: "Ready:\(_ready)/\(_wanted)""#
}

_job: """
	_live:      context.output
	_active:    *_live.status.active | 0
	_failed:    *_live.status.failed | 0
	_succeeded: *_live.status.succeeded | 0

	"""

Job: {
	healthPolicy: _job + "isHealth: _succeeded == _live.spec.parallelism"
	customStatus: _job + #"message: "Active/Failed/Succeeded:\(_active)/\(_failed)/\(_succeeded)""#
}

// A CronJob has nothing to wait for: its first run may be days away.
Schedule: {
	healthPolicy: "isHealth: true"
	customStatus: #"""
		_last:   *context.output.status.lastScheduleTime | "never"
		message: "Last scheduled: \(_last)"
		"""#
}

_service: """
	_live:    context.outputs.service
	_ingress: _live.status.loadBalancer.ingress[0]
	_address: [if _ingress.ip != _|_ {_ingress.ip}, if _ingress.hostname != _|_ {_ingress.hostname}, ""][0]
	_waiting: _live.spec.type == "LoadBalancer" && _address == ""

	"""

// For a trait whose Service has the outputs key `service`.
Service: {
	healthPolicy: _service + "isHealth: !_waiting"
	customStatus: _service + #"""
		message: [if _waiting {"Waiting for a load balancer"}, if _address != "" {"Address: \(_address)"}, ""][0]
		"""#
}
