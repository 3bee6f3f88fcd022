// Sorts the shadow into three layers by height. The higher a layer, the more it is blurred.
in float v_height;
out vec4 o_layers;

void main() { o_layers = vec4(exp(-v_height * vec3(14.0, 2.2, 0.35)), 0.0); }
