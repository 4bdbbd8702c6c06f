<scene version="3.0.0">
	<sensor type="perspective">
		<float name="fov" value="5"/>
		<transform name="to_world"><lookat origin="0,0,0.9" target="0,0,0" up="0,1,0"/></transform>
	</sensor>
	<shape type="rectangle"><bsdf type="diffuse"><rgb name="reflectance" value="0.5"/></bsdf></shape>
	<shape type="rectangle">
		<transform name="to_world"><rotate x="1" angle="180"/><translate z="1"/></transform>
		<emitter type="area"><rgb name="radiance" value="1"/></emitter>
		<bsdf type="diffuse"><rgb name="reflectance" value="0"/></bsdf>
	</shape>
</scene>
