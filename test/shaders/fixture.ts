export const OLD = `Includes = {
	"common.fxh" # shared
}
VertexStruct VS_OUT
{
	float4 vPos : PDX_POSITION;
@ifdef HAS_UV
	float2 vUV : TEXCOORD0;
@endif
};
ConstantBuffer( Glow, 0, 0 )
{
	# If this were a directive, it would be unclosed
	float4 vTint;
}
PixelShader = {
	Samplers = { Mask = { Index = 0 } }
	MainCode PixelGlow
		ConstantBuffers = { Glow, Common }
	[[
		#define HALF( x ) ( x / 2 )
		#ifdef PDX_OPENGL
		static const float FLIP = -1.0f;
		#elif QUALITY > 2
		Texture2D<float4> Detail : register( t0 );
		#endif
		float4 main( VS_OUT v ) : PDX_COLOR { clip( a[b[0]] ); return vTint; }
	]]
}
BlendState BlendState { BlendEnable = yes }
Effect Glow
{
	VertexShader = "VertexCommon"
	pixelshader = pixelglow
	BlendState = "BlendState"
}
Effect GlowShadow { VertexShader = VertexCommon PixelShader = PixelGlow }
`;

export const COMMON = `ConstantBuffer( Common, 1, 0 ) { float4x4 ViewProjection; };
VertexShader = {
	MainCode VertexCommon
	[[ VS_OUT main( const VS_IN v ) { return Transform( v ); } ]]
}
`;

export const JOMINI = `Includes = { "cw/camera.fxh" }
supports_additional_shader_options = { SOFT }
PixelShader = {
	TextureSampler Mask { Index = 0 Border_Color = { 1 1 1 1 } }
	MainCode PS_glow {
		Input = "VS_OUT"
		ConstantBuffer( 2 ) { float4 Tint; }
		Code [[ PDX_MAIN { return Tint; } ]]
	}
}
Code [[ struct Light { float3 Dir; }; float Dim( float x ) { return x; } // one line ]]
Effect Glow { VertexShader = "VS_glow" PixelShader = PS_glow Defines = { "SOFT" "GLOW_UV Input.UV" } }
`;
