uniform mat3 normalMatrix = mat3(1.0);
uniform mat4 worldViewProjection = mat4(1.0);
uniform mat4 world = mat4(1.0);
uniform vec4 color = vec4(1.0);
uniform vec3 lightWorldPosition;
uniform vec3 viewWorldPosition;
uniform float shininess = 30.0;
